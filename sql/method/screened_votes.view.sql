-- One row per input row on a cohort subject, with its outcome. This is screening, with names for numbers.
select
    subject_numbers.subject_id,
    screening.vote_id,
    screening.volunteer,
    screening.is_anonymous,
    choice_numbers.choice,
    screening.outcome::varchar as outcome
from screening
inner join subject_numbers on screening.subject_no = subject_numbers.subject_no
left join choice_numbers on screening.choice_no = choice_numbers.choice_no
