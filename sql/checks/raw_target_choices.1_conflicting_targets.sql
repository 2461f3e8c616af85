-- One row per subject that has conflicting targets.
with subject_targets as (
    select
        raw_targets.subject_id,
        choices.label
    from raw_targets
    inner join raw_target_choices as choices on raw_targets.spelling = choices.spelling
    where raw_targets.passes_filters
),

conflicting_subjects as (
    select subject_id from subject_targets
    group by subject_id
    having min(label) != max(label)
)

select
    'targets' as file,
    subject_id as cell,
    'subject ' || subject_id || ' has conflicting targets: '
    || array_to_string(list_sort(list(distinct label)), ' and ')
    || '. Assign it one target, in a targets file' as problem
from subject_targets
where subject_id in (select conflicting_subjects.subject_id from conflicting_subjects)
group by subject_id
