-- One row per run, scored subject and epoch, with the answer's spelling resolved in the same way as a vote's.
-- A subject or an epoch that the run lacks is a blank answer here; a check fails on it unless the run sets
-- missing = "wrong". There is no substring or fuzzy match: Not Resistant is not Resistant.
-- A set is recognised if one of its labels is, and its other labels count as wrong.
with cells as (select raw_run_rows.spelling from raw_run_rows),

known_labels as (select * from answer_names),

resolved_choices as (
    {% include "staging/_resolved_choices.sql" %}
),

run_rows as (
    select * from raw_run_rows
    where subject_id in (select targets.subject_id from targets)
),

epoch_counts as (
    select
        runs.file_no,
        targets.subject_id,
        count(run_rows.subject_id) as n_run_rows,
        greatest(1, max(n_run_rows) over (partition by runs.file_no)) as n_epochs
    from runs
    cross join targets
    left join run_rows on runs.file_no = run_rows.file_no and targets.subject_id = run_rows.subject_id
    group by runs.file_no, targets.subject_id
)

select
    runs.name as run,
    run_rows.subject_id,
    run_rows.epoch,
    resolved_choices.choice as answer,
    case
        when run_rows.is_unmatched then 'unrecognised'
        when resolved_choices.choice is null then 'blank'
        when not resolved_choices.has_known_label then 'unrecognised'
        when resolved_choices.is_excluded then 'excluded'
        else 'recognised'
    end as status,
    run_rows.response
from run_rows
inner join runs on run_rows.file_no = runs.file_no
left join resolved_choices on run_rows.spelling = resolved_choices.spelling
union all
select
    runs.name as run,
    epoch_counts.subject_id,
    null as epoch,
    null as answer,
    unnest(repeat(['missing'], epoch_counts.n_epochs - epoch_counts.n_run_rows)) as status,
    null as response
from epoch_counts
inner join runs on epoch_counts.file_no = runs.file_no
where epoch_counts.n_run_rows < epoch_counts.n_epochs and epoch_counts.n_epochs <= 1000  -- a check fails above 1000
