-- One row per task that the cohort's rows answer instead of the campaign's task, and never together with it.
-- Another front end, or another version of the workflow, may have had the same question under that key.
with main_task_answers as (
    select answer_id from raw_tasks
    where task_index = 1
),

substitute_tasks as (
    select distinct
        raw_tasks.answer_id,
        raw_tasks.task
    from raw_tasks
    inner join raw_cohort_answers as answers on raw_tasks.answer_id = answers.answer_id
    cross join parameters
    where
        raw_tasks.shape != 'null' and not raw_tasks.is_scored
        and not list_contains(parameters.ignored_shortcuts, raw_tasks.task)
        and coalesce(answers.workflow = parameters.workflow, true)
    qualify
        not bool_or(raw_tasks.answer_id in (select main_task_answers.answer_id from main_task_answers))
        over (partition by raw_tasks.task)
)

select
    substitute_tasks.task,
    count(*) as n_rows
from raw_votes
inner join substitute_tasks on raw_votes.answer_id = substitute_tasks.answer_id
where raw_votes.subject_no is not null
group by substitute_tasks.task
order by n_rows desc, substitute_tasks.task asc
