-- One row per input row on a listed subject, with its spelling resolved, its volunteer numbered, and a column
-- for each attribute that screening needs. No row is filtered out yet.
with answers as (
    select
        raw_cohort_answers.* replace (raw_choices.n_choices as n_choices),
        choice_numbers.choice_no,
        raw_choices.is_excluded
    from raw_cohort_answers
    inner join raw_choices on raw_cohort_answers.answer_id = raw_choices.answer_id
    left join choice_numbers on raw_choices.choice = choice_numbers.choice
)

select
    raw_votes.subject_no,
    raw_votes.vote_id,
    {{ "raw_votes.row_no" if has_row_order else "null::bigint" }} as row_no,
    raw_volunteers.volunteer,
    {% if takes_sets %}
    coalesce(joined_choices.choice_no, answers.choice_no) as choice_no,
    answers.is_excluded and joined_choices.choice_no is null as is_excluded,
    {% else %}
    answers.choice_no,
    answers.is_excluded,
    {% endif %}
    answers.n_choices,
    answers.workflow,
    {% if votes.versions %}
    parse_version(answers.workflow_version) as version,
    {% endif %}
    {% if votes.since or votes.until %}
    raw_votes.created_at,
    {% endif %}
    {% if votes.live_only %}
    case when answers.live_flag is not null then is_true(answers.live_flag) end as is_live,
    {% endif %}
    coalesce(raw_volunteers.is_anonymous, true) as is_anonymous,
    coalesce(raw_volunteers.is_excluded_volunteer, false) as is_excluded_volunteer,
    raw_votes.is_group,
    answers.is_gold,
    answers.passes_filters,
    answers.is_readable
from raw_votes
inner join answers on raw_votes.answer_id = answers.answer_id
left join raw_volunteers on raw_votes.person_key = raw_volunteers.person_key
{% if takes_sets %}
left join raw_joined_votes on raw_votes.vote_id = raw_joined_votes.vote_id and answers.choice_no is not null
left join choice_numbers as joined_choices on raw_joined_votes.choice = joined_choices.choice
{% endif %}
where raw_votes.subject_no is not null
