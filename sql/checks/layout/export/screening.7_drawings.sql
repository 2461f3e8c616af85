-- One row per campaign whose task has only drawings as answers.
select
    'votes' as file,
    null as cell,
    'the answers to task ' || min(task) || ' are drawings, which cannot be scored.'
    || ' Set [votes] task to a question, a survey or a dropdown' as problem
from raw_tasks
where
    task_index = 1 and shape != 'null'
    and answer_id in (select raw_cohort_answers.answer_id from raw_cohort_answers)
having bool_and(shape = '[{"tool":0}]')
