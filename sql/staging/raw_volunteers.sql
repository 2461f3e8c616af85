-- One row per volunteer in raw_votes, with the number that identifies them in all other tables.
-- The volunteer with the most rows is 1. Ties are broken by their votes, so the numbers depend on neither the
-- logins nor the row order.
with activity as (
    select
        raw_votes.person_key,
        count(*) as n_rows,
        min(raw_votes.vote_id::varchar) as first_vote_id,
        sum(hash(raw_votes.subject_id, raw_cohort_answers.answer)) as signature
    from raw_votes
    inner join raw_cohort_answers on raw_votes.answer_id = raw_cohort_answers.answer_id
    group by raw_votes.person_key
)

select
    raw_login_hashes.person_key,
    row_number() over (
        order by activity.n_rows desc, activity.first_vote_id asc, activity.signature asc
    )::integer as volunteer,
    raw_login_hashes.is_anonymous,
    {% if votes.exclude_volunteers %}
    raw_login_hashes.login_hash in (select raw_excluded_volunteers.login_hash from raw_excluded_volunteers)
    as is_excluded_volunteer
    {% else %}
    false as is_excluded_volunteer
    {% endif %}
from activity
inner join raw_login_hashes on activity.person_key = raw_login_hashes.person_key
