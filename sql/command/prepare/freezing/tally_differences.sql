-- One row per tally in which the frozen campaign differs from its pool. If there is any, the campaign is not written.
-- Where the review gave the target, the pool has no count of right votes to compare.
with frozen_tallies as (
    select
        unnest(from_json(getvariable('tally_differences'), '[{
            "subject_id": "varchar", "outcome": "varchar", "split": "bigint[]"
        }]'), max_depth := 2)
),

comparable_tallies as (
    select * from frozen_tallies
    where
        outcome != 'right'
        or subject_id in (select vote_tallies.subject_id from vote_tallies where vote_tallies.outcome = 'right')
)

select
    subject_id,
    outcome,
    pool.split as pool_split,
    frozen.split as frozen_split
from vote_tallies as pool
full outer join comparable_tallies as frozen using (subject_id, outcome)  -- noqa: ST07
where pool.split is distinct from frozen.split
