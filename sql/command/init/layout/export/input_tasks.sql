-- One row per workflow and task, for init to show. A task can be scored only if its answers could be votes.
with cell_authors as (
    select
        answer as cell,
        min(coalesce(login, vote_id::varchar)) as min_author,
        max(coalesce(login, vote_id::varchar)) as max_author
    from raw_vote_lines
    group by answer
),

cells as (
    select
        raw_cells.answer_id,
        raw_cells.workflow,
        parse_version(raw_cells.workflow_version) as version,
        sum(raw_cells.n_rows) as n_rows,
        min(cell_authors.min_author) as min_author,
        max(cell_authors.max_author) as max_author
    from raw_cells
    left join cell_authors on raw_cells.cell = cell_authors.cell
    where raw_cells.workflow is not null
    group by raw_cells.answer_id, raw_cells.workflow, raw_cells.workflow_version
),

tasks as (
    select
        cells.*,
        raw_tasks.* exclude (answer_id, task_value),
        -- See raw_shortcuts. Here the task whose question the shortcut repeats is not yet known.
        raw_tasks.shape in ('"words"', '["words"]') and raw_tasks.has_null_question
        or (raw_tasks.shape = '["words"]' and raw_tasks.question is not null and bool_or(raw_tasks.shape = '"words"')
            over (partition by cells.workflow, raw_tasks.question)) as is_shortcut
    from cells
    inner join raw_tasks on cells.answer_id = raw_tasks.answer_id
),

answers as (
    select
        tasks.workflow,
        tasks.task,
        case
            when tasks.shape = '[{"tool":0}]' then '(a drawing)'
            else coalesce(normalize_label(raw_answer_items.spelling), '(index ' || raw_answer_items.answer_index || ')')
        end as choice,
        bool_and(tasks.shape = '[{"tool":0}]') as is_drawing,
        sum(tasks.n_rows) as n_items,
        min(tasks.min_author) != max(tasks.max_author) as is_shared,
        min(tasks.version) as oldest_version,
        max(tasks.version) as newest_version
    from (select distinct * from tasks) as tasks
    inner join raw_answer_items on tasks.answer_id = raw_answer_items.answer_id and tasks.task = raw_answer_items.task
    where not tasks.is_shortcut and choice is not null
    group by tasks.workflow, tasks.task, choice
)

select
    workflow,
    array_to_string(min(oldest_version), '.') || ' to ' || array_to_string(max(newest_version), '.') as versions,
    task,
    sum(n_items)::bigint as n_items,
    -- An answer from only one volunteer may be free text, and could identify them.
    array_to_string(
        (list(choice[:24] order by answers.n_items desc, choice asc) filter (where answers.is_shared))[:3], ', '
    ) as frequent_choices,
    bool_and(is_drawing) as is_drawing
from answers
group by workflow, task
order by workflow, task
