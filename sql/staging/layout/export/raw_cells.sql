-- One row per distinct annotations cell, workflow, version, and gold and live flag.
-- Many rows are equal in these, so each cell is parsed once. Cells that differ only in the answers to other
-- tasks share an answer_id.
with cells as (
    select
        answer as cell,
        workflow,
        workflow_version,
        is_gold,
        live_flag,
        count(*) as n_rows
    from raw_vote_lines
    group by answer, workflow, workflow_version, is_gold, live_flag
),

reduced_cells as (
    select
        *,
        keep_task_answers(cell, getvariable('tasks')::json::varchar[]) as answer
    from cells
)

select
    *,
    dense_rank() over (order by answer, workflow, workflow_version, is_gold, live_flag)::integer as answer_id
from reduced_cells
