-- One row per answer_id, with the set that it resolves to. A set of any size is one choice.
-- Excluded labels are removed from the set. If that leaves it empty, the vote is excluded.
with parts as (
    select
        answer_id,
        unnest(spellings) as spelling
    from raw_cohort_answers
),

answer_labels as (
    select
        parts.answer_id,
        list(spellings.label) as labels,
        list(spellings.label) filter (where spellings.label not in (
            select exclusions.label from spellings as exclusions where exclusions.used_as = 'exclusion'
        )) as retained_labels
    from parts
    inner join spellings on parts.spelling = spellings.spelling and spellings.used_as = 'vote'
    group by parts.answer_id
)

select
    answers.answer_id,
    join_labels(coalesce(answer_labels.retained_labels, answer_labels.labels)) as choice,
    case when answers.is_readable then (choice is not null)::integer else sign(answers.n_choices) end as n_choices,
    answer_labels.labels is not null and answer_labels.retained_labels is null as is_excluded,
    answer_labels.labels
from raw_cohort_answers as answers
left join answer_labels on answers.answer_id = answer_labels.answer_id
