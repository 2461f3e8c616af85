-- One row per campaign: the mean over all votes, as papers often report it.
-- Subjects with many votes weigh more here, so it is not comparable with a model's score.
select
    sum(n_votes)::bigint as n_votes,
    sum(n_votes * score) / sum(n_votes) as score
from choice_scores
