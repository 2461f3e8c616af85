-- One row per answer_id, with its parsed answer to the campaign's task.
with cells as (select distinct * exclude (cell, n_rows) from raw_cells),

-- A selected shortcut overrides the task's answer, which the mobile app requires as well.
item_summaries as (
    select
        answer_id,
        is_configured_shortcut,
        count(*) as n_choices,
        count(spelling) as n_readable,
        min(spelling) as spelling,
        min(answer_index) as answer_index,
        list_sort(list_distinct(list(spelling))) as spellings,
        list_sort(list_distinct(list(answer_index))) as answer_indexes,
        count(coalesce(spelling, answer_index)) as n_spellings_or_indexes,
        bool_or(is_survey) as is_survey
    from raw_answer_items
    group by answer_id, is_configured_shortcut
    qualify is_configured_shortcut = bool_or(is_configured_shortcut) over (partition by answer_id)
),

questions as (
    select
        answer_id,
        arg_min(question, row(task_index, question)) as question
    from raw_tasks
    where is_scored
    group by answer_id
)

select
    cells.*,
    cells.answer is null as is_malformed,
    case when item_summaries.n_choices = 1 then item_summaries.spelling end as spelling,
    case when not is_malformed then coalesce(item_summaries.n_choices, 0)::integer end as n_choices,
    coalesce(item_summaries.n_readable = item_summaries.n_choices, not is_malformed) as is_readable,
    coalesce(item_summaries.is_survey, false) as is_survey,
    case when item_summaries.n_choices = 1 then item_summaries.answer_index end as answer_index,
    coalesce(item_summaries.spellings, []) as spellings,
    case
        when item_summaries.n_spellings_or_indexes = item_summaries.n_choices then item_summaries.answer_indexes
    end as answer_indexes,
    coalesce(item_summaries.is_configured_shortcut, false) as is_shortcut_vote,
    questions.question
from cells
left join item_summaries on cells.answer_id = item_summaries.answer_id
left join questions on cells.answer_id = questions.answer_id
