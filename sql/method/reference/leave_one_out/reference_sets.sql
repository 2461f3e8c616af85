-- One row per ballot, describing R: the plurality choices of the *other* volunteers' votes.
-- With A 2 and B 2, an A voter is compared with {B}. With A 3 and B 2, an A voter is compared
-- with {A, B}, each worth 1/2. Counting one's own vote would lift five coin-flippers from 50%
-- to 68.8%.
-- A tier is the choices of a subject that have the same number of votes.
-- A thousand different answers would make a million members, so R is not listed. It is the
-- n_members choices that have n_top votes once the ballot is held out; see reference_changes.
with tiers as (
    select
        subject_id,
        n_votes,
        count(*) as n_choices,
        row_number() over (partition by subject_id order by n_votes desc) as tier_rank
    from choice_counts
    group by subject_id, n_votes
),

ballot_sizes as (
    select
        subject_id,
        ballot,
        count(*) as n_choices
    from ballots
    group by subject_id, ballot
),

tiers_without_ballot as (
    -- A ballot of k choices can empty k tiers at most.
    select
        ballot_sizes.subject_id,
        ballot_sizes.ballot,
        tiers.n_votes,
        tiers.n_choices
    from ballot_sizes
    inner join tiers on ballot_sizes.subject_id = tiers.subject_id and tiers.tier_rank <= ballot_sizes.n_choices + 1
    union all
    -- Each of its choices leaves its tier for a lower one.
    select
        subject_id,
        ballot,
        unnest([n_choice_votes, n_choice_votes - n_ballot_votes]) as n_votes,
        unnest([-1, 1]) as n_choices
    from ballots
)

select
    subject_id,
    ballot,
    n_votes as n_top,
    sum(n_choices)::bigint as n_members
from tiers_without_ballot
group by subject_id, ballot, n_votes
having n_members > 0 and n_votes > 0  -- a lone volunteer has nobody to agree with
qualify n_votes = max(n_votes) over (partition by subject_id, ballot)
