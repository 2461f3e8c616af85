-- One row per Inspect log whose targets contradict the campaign's, so that its samples must be other subjects.
-- Without ids, Inspect numbers the samples 1, 2, 3. With two classes, about half of such samples still agree
-- by chance, so for those ids a quarter is enough.
with cells as (
    select
        file_no,
        subject_id,
        min(log_target) as spelling
    from raw_run_rows
    where log_target is not null
    group by file_no, subject_id
),

known_labels as (select * from answer_names),

resolved_choices as (
    {% include "staging/_resolved_choices.sql" %}
),

contradiction_counts as (
    select
        cells.file_no,
        count(*) as n_subjects,
        count(*) filter (where resolved_choices.is_all_known and resolved_choices.choice != targets.target)
        as n_contradicted,
        max(try_cast(cells.subject_id as bigint)) <= (
            select count(*) from cells as samples where samples.file_no = cells.file_no
        ) as is_numbered
    from cells
    inner join targets on cells.subject_id = targets.subject_id
    inner join resolved_choices on cells.spelling = resolved_choices.spelling
    group by cells.file_no
)

select
    'runs_' || file_no as file,
    null as cell,
    'the log''s targets contradict the campaign''s on ' || n_contradicted || ' of ' || n_subjects
    || ' subjects, so its samples are matched to the wrong subjects. Set each sample''s id to its subject id, or'
    || ' specify its path under [[runs]], as in columns = { subject = "$.metadata.subject_id" }' as problem
from contradiction_counts
where n_contradicted > n_subjects / 2 or (is_numbered and n_contradicted >= 10 and n_contradicted > n_subjects / 4)
