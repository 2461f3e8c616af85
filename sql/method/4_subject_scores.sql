-- One row per subject, with the mean score of its retained votes.
-- A model gets one score per subject, so the volunteers do too.
select
    subject_id,
    sum(n_votes)::bigint as n_votes,
    sum(n_votes * score) / sum(n_votes) as score
from choice_scores
group by subject_id
