-- One row per subject of round 1: the first eligible subjects of each stratum, ordered by draw_key.
select
    eligibility.subject_id,
    eligibility.stratum,
    1 as round
from eligibility
inner join quotas on eligibility.stratum = quotas.stratum
where eligibility.is_eligible
qualify row_number() over (partition by eligibility.stratum order by eligibility.draw_key) <= quotas.quota
