-- One row per rejected subject that has no replacement yet, with its replacement: the next subject of the same
-- stratum by draw_key that passes the rules that are not waived.
with unreplaced as (
    select
        *,
        row_number() over (partition by stratum order by round, subject_id) as stratum_rank
    from drawn
    where
        decision = 'reject'
        and subject_id not in (
            select later_draws.replaces from drawn as later_draws where later_draws.replaces is not null
        )
),

candidates as (
    select
        subject_id,
        stratum,
        row_number() over (partition by stratum order by draw_key) as stratum_rank
    from eligibility
    where
        can_replace
        and stratum in (select unreplaced.stratum from unreplaced)
        and subject_id not in (select drawn.subject_id from drawn)
)

select
    candidates.subject_id,
    unreplaced.stratum,
    unreplaced.round + 1 as round,
    unreplaced.subject_id as replaces
from unreplaced
left join candidates on unreplaced.stratum = candidates.stratum and unreplaced.stratum_rank = candidates.stratum_rank
