-- A cell's task entries. The older front end nests the tasks of a combo in its value; the newer
-- lists them flat.
create macro list_task_entries(cell) as
flatten(list_transform(json_extract(cell, '$[*]'), lambda outer_entry: case
    when len(json_extract(outer_entry, '$.value[*].task')) > 0 then json_extract(outer_entry, '$.value[*]')
    else [outer_entry]
end));

create macro is_drawing(entry) as
coalesce(list_has_any(json_keys(entry, '$.value[0]'), ['tool', 'toolIndex', 'toolType', 'x']), false);

-- The shape of an entry's value, without its content.
create macro describe_shape(entry) as
case
    when coalesce(json_extract_string(entry, '$.value'), '') in ('', '[]') then 'null'
    when json_type(entry, '$.value') = 'VARCHAR' then '"words"'
    when json_type(entry, '$.value[0]') = 'VARCHAR' then '["words"]'
    when is_drawing(entry) then '[{"tool":0}]'
    else '{}'
end::json;

-- Reduce `cell` to the answers to `tasks`, plus the key, question and shape of each other task.
-- Other tasks can be large, as drawings are, and can hold free text.
-- If `tasks` is null, as when init lists the tasks, only drawings are reduced. A malformed cell gives null.
create macro keep_task_answers(cell, tasks) as
case when is_json_list(cell) then to_json(list_transform(list_task_entries(cell), lambda entry: case
    when if(tasks is null, not is_drawing(entry), list_contains(tasks, json_extract_string(entry, '$.task'))) then entry
    else json_object(
        'task', json_extract(entry, '$.task'),
        'task_label', coalesce(json_extract(entry, '$.task_label'), '""'),
        'value', describe_shape(entry)
    )
end))::varchar end;
