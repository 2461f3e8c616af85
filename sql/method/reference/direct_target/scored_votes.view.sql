-- One row per retained vote, scored against its subject's target.
select
    screened_votes.subject_id,
    screened_votes.volunteer,
    screened_votes.choice,
    targets.target,
    score(screened_votes.choice, targets.target) as score
from screened_votes
inner join targets on screened_votes.subject_id = targets.subject_id
where screened_votes.outcome = 'retained'
