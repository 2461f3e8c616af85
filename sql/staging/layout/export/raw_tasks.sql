-- One row per task entry of each answer_id. Only the campaign's task and shortcuts have their value.
-- task_index is 1 for the campaign's task, above 1 for its shortcuts, and null for any other task.
with entries as (
    select
        answer_id,
        unnest(json_extract(answer, '$[*]')) as entry
    from (select distinct raw_cells.answer_id, raw_cells.answer from raw_cells) as cells
)

select
    answer_id,
    json_extract_string(entry, '$.task') as task,
    json_extract(entry, '$.value') as task_value,
    nullif(json_extract_string(entry, '$.task_label'), '') as question,
    coalesce(json_type(entry, '$.task_label') = 'NULL', false) as has_null_question,
    describe_shape(entry)::varchar as shape,
    list_position(getvariable('tasks')::json::varchar[], task) as task_index,
    task_index is not null as is_scored,
    coalesce(task_index > 1, false) as is_configured_shortcut
from entries
where task is not null
