-- One row per row of the exports, with the columns that a campaign can need.
-- Tables named raw_ can hold logins or rows outside the cohort, so they are never published.
select
    file_no,
    subject,
    try_cast(id as bigint) as vote_id,
    nullif(id, vote_id::varchar) as non_numeric_id,  -- an id that is not written as a plain number
    case
        when non_numeric_id is not null
            then
                contains(id, 'classification_id') and subject = 'subject_ids' and login = 'user_name'
                and file_rows.workflow = 'workflow_id' and gold_standard = 'gold_standard'
                and annotations = 'annotations' and coalesce(vote_metadata = 'metadata', true)
                and coalesce(workflow_version = 'workflow_version' and file_rows.created_at = 'created_at', true)
    end is true as is_identical_header,
    login,
    try_cast(workflow as bigint) as workflow,
    workflow_version,
    try_cast(created_at as timestamptz)::timestamp as created_at,
    case when gold_standard is null then false else is_true(gold_standard) end as is_gold,
    try(coalesce(json_extract_string(vote_metadata, '$.live_project'), '')) as live_flag,  -- null if malformed
    -- Long cells are reduced here, to save memory. Short cells repeat, so raw_cells reduces each of them once.
    case
        when strlen(annotations) > 500
            then coalesce(keep_task_answers(annotations, getvariable('tasks')::json::varchar[]), 'broken')
        else annotations
    end as answer
from {{ read_file_rows(files, [
    "subject", "id", "login", "workflow", "workflow_version", "created_at", "gold_standard", "vote_metadata",
    "annotations"
]) }} as file_rows
