-- One row per campaign whose answers are raw indexes that [labels] does not map, or maps only in part.
-- A few indexes among text answers are counted as unreadable instead.
with answers as (
    select raw_cohort_answers.*
    from raw_cohort_answers
    cross join parameters
    where not raw_cohort_answers.is_gold and coalesce(raw_cohort_answers.workflow = parameters.workflow, true)
)

select
    'votes' as file,
    null as cell,
    'the answers ' || array_to_string(list_sort(list(distinct answer_index) filter (
        where answer_index is not null and spelling is null
    ))[:20], ', ') || ' are raw indexes, not labels: 0 is the task''s first option, 1 its second, and so on.'
    || ' List each label under [labels] with its index, as in "First option" = ["0"].'
    || ' A label that is another option''s index needs another name, there and in the targets' as problem
from answers
having
    bool_or(answer_index is not null and spelling is null)
    and (bool_or(answer_index is not null and spelling is not null) or count(spelling) = 0)
