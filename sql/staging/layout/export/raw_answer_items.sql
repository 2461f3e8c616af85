-- One row per answer_id and item selected in the campaign's task or a shortcut.
-- The shape is detected per item, since one workflow can have several shapes. An item with a null spelling is
-- unreadable: a raw index, a drawing, or the exporter's "unknown answer label".
with items as (
    select
        answer_id,
        task,
        is_configured_shortcut,
        unnest(case
            when json_type(task_value) = 'ARRAY' then json_extract(task_value, '$[*]')
            else [task_value]
        end) as item
    from raw_tasks
    where is_scored or getvariable('tasks') = 'null'
),

parsed_items as (
    select
        *,
        coalesce(json_type(item, '$.choice') = 'VARCHAR', false) as is_survey,
        case
            when json_type(item) = 'VARCHAR' then json_extract_string(item, '$')  -- a question
            when is_survey then json_extract_string(item, '$.choice')
            when json_extract_string(item, '$.option') = 'false'  -- typed into a dropdown
                then json_extract_string(item, '$.value')
            when json_exists(item, '$.select_label') or json_exists(item, '$.option')
                then json_extract_string(item, '$.label')  -- a dropdown's option
        end as item_text
    from items
    where json_type(item) != 'NULL'
)

select
    answer_id,
    task,
    is_configured_shortcut,
    is_survey,
    nullif(item_text, 'unknown answer label') as spelling,
    case when json_type(item) in ('UBIGINT', 'BIGINT') then item::varchar end as answer_index
from parsed_items
-- Blank text and a dropdown with no selection are not items.
where case
    when item_text is not null then normalize_cell(item_text) is not null
    else not json_exists(item, '$.select_label') or json_extract_string(item, '$.value') is not null
end
