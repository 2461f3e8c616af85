-- One row per scored subject, choice and score, with the number of votes that get that score.
select
    subject_id,
    choice,
    sum(n_votes)::bigint as n_votes,
    score
from ballot_scores
group by subject_id, choice, score
