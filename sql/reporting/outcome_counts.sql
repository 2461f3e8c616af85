-- One row per outcome and choice, with how many of the cohort's rows have them.
with counts as (
    select
        outcome,
        choice_no,
        count(*) as n_rows
    from screening
    group by outcome, choice_no
)

select
    counts.outcome,
    choice_numbers.choice,
    counts.n_rows
from counts
left join choice_numbers on counts.choice_no = choice_numbers.choice_no
