-- One row per answer_id, with the choice that it resolves to. The choice is null unless it has exactly one item.
select
    answers.answer_id,
    spellings.label as choice,
    answers.n_choices,
    coalesce(spellings.label in (
        select exclusions.label from spellings as exclusions where exclusions.used_as = 'exclusion'
    ), false) as is_excluded
from raw_cohort_answers as answers
left join spellings on answers.spelling = spellings.spelling and spellings.used_as = 'vote'
