-- One row per subject, as baselines.json lists it.
select
    targets.subject_id,
    targets.target,
    subject_scores.n_votes,
    subject_scores.score,
    subject_pluralities.score as plurality_score
from targets
inner join subject_scores on targets.subject_id = subject_scores.subject_id
left join subject_pluralities on targets.subject_id = subject_pluralities.subject_id
order by targets.subject_id
