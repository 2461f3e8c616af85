-- One row per ballot and choice on it, with the choice's mean score against the members of R.
-- That is 1/|R| if it is one of them, else 0. This is agreement, not accuracy.
with changes as (
    select
        ballots.subject_id,
        ballots.ballot,
        ballots.choice,
        sum(reference_changes.sign * score(ballots.choice, reference_changes.member)) as total
    from ballots
    inner join reference_changes
        on ballots.subject_id = reference_changes.subject_id and ballots.ballot = reference_changes.ballot
    group by ballots.subject_id, ballots.ballot, ballots.choice
)

select
    ballots.subject_id,
    ballots.ballot,
    ballots.choice,
    ballots.n_ballots * ballots.n_ballot_votes as n_votes,
    -- A decimal, so that sums of these do not depend on the order of the rows.
    ((coalesce(tiers.total, 0) + coalesce(changes.total, 0)) / sets.n_members)::decimal(18, 17) as score
from ballots
inner join reference_sets as sets on ballots.subject_id = sets.subject_id and ballots.ballot = sets.ballot
left join tier_scores as tiers
    on ballots.subject_id = tiers.subject_id and sets.n_top = tiers.n_votes and ballots.choice = tiers.label
left join changes
    on ballots.subject_id = changes.subject_id and ballots.ballot = changes.ballot and ballots.choice = changes.choice
