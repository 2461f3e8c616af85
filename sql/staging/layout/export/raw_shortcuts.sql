-- One row per answer_id and shortcut ("nothing here") that it answers, if the campaign does not configure it.
-- A shortcut is a separate task whose value is a list of strings. Its question is null under a survey task, and
-- repeats the question under a question task. Before 2017 its value was not a list.
select distinct
    task_entries.answer_id,
    task_entries.task,
    answers.n_choices > 0 as has_task_answer
from raw_tasks as task_entries
inner join raw_cohort_answers as answers on task_entries.answer_id = answers.answer_id
cross join parameters
where
    not task_entries.is_scored
    and not list_contains(parameters.ignored_shortcuts, task_entries.task)
    and coalesce(answers.workflow = parameters.workflow, true)
    and case task_entries.shape
        when '["words"]'
            then
                task_entries.has_null_question
                or task_entries.question in (
                    select main_task.question from raw_tasks as main_task where main_task.task_index = 1
                )
        when '"words"' then task_entries.has_null_question and answers.n_choices = 0
    end
