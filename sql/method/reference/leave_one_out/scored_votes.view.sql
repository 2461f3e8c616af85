-- One row per retained vote, scored against the other volunteers' votes on its subject.
select
    screened_votes.subject_id,
    screened_votes.volunteer,
    screened_votes.choice,
    null::varchar as target,
    ballot_scores.score
from screened_votes
left join repeat_vote_counts
    on
        screened_votes.subject_id = repeat_vote_counts.subject_id
        and screened_votes.volunteer = repeat_vote_counts.volunteer
        and screened_votes.choice = repeat_vote_counts.choice
inner join ballot_scores
    on
        screened_votes.subject_id = ballot_scores.subject_id and screened_votes.choice = ballot_scores.choice
        and ballot_scores.ballot = coalesce(
            'volunteer ' || repeat_vote_counts.volunteer, 'choice ' || screened_votes.choice
        )
where screened_votes.outcome = 'retained'
