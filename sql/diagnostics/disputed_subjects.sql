-- One row per subject on which over half of two or more votes agree on a choice that is not
-- the target, strongest agreement first. These targets may be wrong.
select
    targets.subject_id,
    targets.target,
    subject_pluralities.choices[1] as choice,
    subject_scores.n_votes,
    subject_pluralities.n_leading_votes / subject_scores.n_votes as agreement
from targets
inner join subject_pluralities on targets.subject_id = subject_pluralities.subject_id
inner join subject_scores on targets.subject_id = subject_scores.subject_id
where subject_pluralities.score = 0 and agreement > 0.5 and subject_scores.n_votes >= 2
order by agreement desc, subject_scores.n_votes desc, targets.subject_id asc
