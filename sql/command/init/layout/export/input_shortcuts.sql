-- One row per shortcut that rows answer, instead of the task or together with it.
select
    raw_shortcuts.task,
    count(*) as n_rows
from raw_votes
inner join raw_shortcuts on raw_votes.answer_id = raw_shortcuts.answer_id
group by raw_shortcuts.task
order by raw_shortcuts.task
