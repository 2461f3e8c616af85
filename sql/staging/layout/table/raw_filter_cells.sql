-- One row per keep or drop setting of [votes] and value in its column, with that value's frequency.
-- n_occurrences counts its volunteers. Without volunteer ids it is the value's maximum row count on one
-- subject, since a person seldom votes twice on a subject, whereas a site or a status repeats.
{% if vote_filters %}
with by_volunteer as (
    select
        generate_subscripts(split_cells(filter_values), 1) as position,
        unnest(split_cells(filter_values)) as cell,
        person_key
    from (select distinct raw_vote_lines.filter_values, raw_vote_lines.login from raw_vote_lines) as lines
    left join raw_logins on lines.login = raw_logins.login
),

volunteer_counts as (
    select
        position,
        cell,
        count(distinct person_key) as n_volunteers,
        case when n_volunteers = 1 then min(person_key) end as only_person_key
    from by_volunteer
    group by position, cell
),

by_subject as (
    select
        generate_subscripts(split_cells(filter_values), 1) as position,
        unnest(split_cells(filter_values)) as cell,
        subject,
        count(*) as n_rows
    from raw_vote_lines
    where not exists (select 1 from raw_logins)
    group by filter_values, subject
),

subject_totals as (
    select
        position,
        cell,
        max(n_rows) as max_rows,
        sum(n_rows) as n_rows,
        count(*) as n_subjects
    from (
        select position, cell, sum(by_subject.n_rows) as n_rows from by_subject
        group by position, cell, subject
    ) as totals
    group by position, cell
)

select
    volunteer_counts.position,
    volunteer_counts.cell,
    coalesce(subject_totals.max_rows, volunteer_counts.n_volunteers) as n_occurrences,
    volunteer_counts.only_person_key,
    subject_totals.n_rows,
    subject_totals.n_subjects
from volunteer_counts
left join subject_totals
    on volunteer_counts.position = subject_totals.position and volunteer_counts.cell = subject_totals.cell
{% endif %}
