-- One row per scored subject and choice, with its number of votes and the score that each one gets.
-- A choice that is no target, a retired one say, scores 0 and stays in the denominator.
select
    choice_counts.subject_id,
    choice_counts.choice,
    choice_counts.n_votes,
    score(choice_counts.choice, targets.target) as score
from choice_counts
inner join targets on choice_counts.subject_id = targets.subject_id
