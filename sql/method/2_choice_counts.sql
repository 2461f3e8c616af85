-- One row per subject and choice, with its number of retained votes. All later steps start here.
with counts as (
    select
        subject_no,
        choice_no,
        count(*) as n_votes
    from screening
    where outcome = 'retained'
    group by subject_no, choice_no
)

select
    subject_numbers.subject_id,
    choice_numbers.choice,
    counts.n_votes
from counts
inner join subject_numbers on counts.subject_no = subject_numbers.subject_no
inner join choice_numbers on counts.choice_no = choice_numbers.choice_no
