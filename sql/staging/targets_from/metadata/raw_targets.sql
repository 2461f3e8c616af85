-- One row per subject of this workflow and value of the metadata key.
-- A subjects export covers the whole project, and links a subject to its current workflows only.
-- So a subject is included if it is linked to this workflow, or has rows in it.
with workflow_answers as (
    select raw_answers.*
    from raw_answers
    cross join parameters
    where coalesce(raw_answers.workflow = parameters.workflow, true)
),

voted_subjects as (
    select subject_id from raw_subjects
    where subject_key in (
        select raw_rows.subject_key from raw_rows
        semi join workflow_answers on raw_rows.answer_id = workflow_answers.answer_id
    )
)

select distinct
    subject_id,
    spelling,
    image,
    null::varchar as stratum,
    null::varchar as subgroup,
    passes_filters,
    is_malformed
from raw_metadata
where
    workflow in (select workflow_answers.workflow from workflow_answers)
    or subject_id in (select voted_subjects.subject_id from voted_subjects)
    -- Include every subject if the files name no workflows, or the campaign's is wrong, which another check reports.
    or not exists (select 1 from raw_metadata as linked_subjects where linked_subjects.workflow is not null)
    or not exists (select 1 from workflow_answers where workflow_answers.workflow is not null)
