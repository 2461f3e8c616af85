-- One row per subject and leading choice, with its share of the subject's retained votes. It needs no targets.
-- A tie stays a tie: a subject on which two choices lead has two rows, each with n_tied = 2.
select
    subject_id,
    unnest(choices) as choice,
    n_votes,
    n_leading_votes as n_choice_votes,
    n_leading_votes / n_votes as agreement,
    n_tied
from leading_choices
order by subject_id, choice
