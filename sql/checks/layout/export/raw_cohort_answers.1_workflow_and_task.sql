-- One row per workflow or task setting that is ambiguous or matches no vote on the cohort.
with cohort_answers as (
    select
        answer_id,
        workflow
    from raw_cohort_answers
    where answer_id in (select raw_votes.answer_id from raw_votes where not raw_votes.is_group)
),

available as (
    select
        list_sort(list(distinct cohort_answers.workflow)) as workflows,
        coalesce(list_sort(list(distinct raw_tasks.task) filter (
            where raw_tasks.task is not null and coalesce(cohort_answers.workflow = parameters.workflow, true)
        )), []) as tasks
    from cohort_answers
    left join raw_tasks on cohort_answers.answer_id = raw_tasks.answer_id
    cross join parameters
)

select
    'votes' as file,
    null as cell,
    case
        when parameters.workflow is null and len(available.workflows) > 1
            then 'the cohort has votes in several workflows: ' || array_to_string(available.workflows, ', ')
        when not list_contains(available.workflows, parameters.workflow)
            then
                'no vote on the cohort is in workflow ' || parameters.workflow
                || '. Workflows found: ' || array_to_string(available.workflows, ', ')
    end || '. Set [votes] workflow to one of them' as problem
from available
cross join parameters
where problem is not null
union all
select
    'votes' as file,
    null as cell,
    'no vote on the cohort answers task ' || parameters.task || '. Tasks found: '
    || array_to_string(available.tasks, ', ') || '. Set [votes] task to one of them' as problem
from available
cross join parameters
where len(available.tasks) > 0 and not list_contains(available.tasks, parameters.task)
