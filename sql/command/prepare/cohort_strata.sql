-- One row per stratum, with its counts of current, approved and rejected subjects.
-- A subject counts in the stratum that it has now, which a corrected target or a newer export can change.
-- n_drawn counts the current subjects by the stratum that they were drawn in, to which the quotas applied.
with subjects as (
    select
        drawn.decision,
        drawn.stratum as drawn_stratum,
        case
            when drawn.decision = 'reject' then drawn.stratum
            else coalesce(if(selection.strata = 'target', drawn.target, null), eligibility.stratum, drawn.stratum)
        end as stratum
    from drawn
    left join eligibility on drawn.subject_id = eligibility.subject_id
    cross join selection
),

strata as (
    select stratum from subjects
    union
    select drawn_stratum as stratum from subjects
),

drawn_counts as (
    select
        drawn_stratum as stratum,
        count(*) as n_drawn
    from subjects
    where decision is distinct from 'reject'
    group by drawn_stratum
)

select
    strata.stratum,
    count(subjects.stratum) filter (where subjects.decision is distinct from 'reject') as n_subjects,
    count(*) filter (where subjects.decision = 'approve') as n_approved,
    count(*) filter (where subjects.decision = 'reject') as n_rejected,
    coalesce(drawn_counts.n_drawn, 0) as n_drawn
from strata
left join subjects on strata.stratum = subjects.stratum
left join drawn_counts on strata.stratum = drawn_counts.stratum
group by strata.stratum, drawn_counts.n_drawn
order by strata.stratum
