-- One row per choice by which a ballot's R differs from the choices that have n_top votes in all.
-- With A 3 and B 2, an A voter's n_top is 2. B has 2 votes in all, and A joins it (+1).
-- With A 2 and B 2, n_top is 2 again. A and B have 2 votes in all, and A leaves (-1).
select
    ballots.subject_id,
    ballots.ballot,
    ballots.choice as member,
    if(ballots.n_choice_votes = reference_sets.n_top, -1, 1) as sign
from ballots
inner join reference_sets on ballots.subject_id = reference_sets.subject_id and ballots.ballot = reference_sets.ballot
where reference_sets.n_top in (ballots.n_choice_votes, ballots.n_choice_votes - ballots.n_ballot_votes)
