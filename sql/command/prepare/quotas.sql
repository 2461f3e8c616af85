-- One row per stratum, with how many subjects are eligible and how many to draw.
-- Equal and proportional quotas use the largest remainder method: each is rounded down, the largest remainders
-- get one more, and the seed breaks ties. Without a size, every eligible subject is drawn.
with strata as (
    select
        eligibility.stratum,
        count(*) filter (where eligibility.is_eligible) as n_eligible
    from eligibility
    cross join selection
    where eligibility.stratum is not null
    group by eligibility.stratum, selection.strata
    -- A choice that is the plurality only of ineligible subjects, such as a retired choice, is not a stratum.
    having n_eligible > 0 or selection.strata is distinct from 'plurality'
),

shares as (
    select
        strata.*,
        selection.size,
        selection.seed,
        if(selection.quota = 'proportional', strata.n_eligible, 1) as weight,
        greatest(sum(weight) over (), 1) as total_weight
    from strata
    cross join selection
),

rounded_shares as (
    select
        *,
        size * weight // total_weight as base_quota,
        row_number() over (order by size * weight % total_weight desc, sha256(seed || ':' || stratum) asc)
        as remainder_rank
    from shares
),

explicit_quotas as (select unnest(named_quotas, max_depth := 2) from selection),

-- A quota may spell its stratum in another case, unless several strata differ only in case.
keyed_strata as (
    select
        *,
        build_spelling_key(stratum) as stratum_key,
        count(*) over (partition by stratum_key) = 1 as has_unique_key
    from strata
)

select
    stratum,
    n_eligible,
    coalesce(base_quota + (remainder_rank <= size - sum(base_quota) over ())::integer, n_eligible)::bigint as quota
from rounded_shares
where not exists (select 1 from explicit_quotas)
union all
select
    coalesce(strata.stratum, explicit_quotas.stratum) as stratum,
    coalesce(strata.n_eligible, 0) as n_eligible,
    sum(explicit_quotas.quota)::bigint as quota
from explicit_quotas
left join keyed_strata as strata
    on
        explicit_quotas.stratum = strata.stratum
        or (strata.has_unique_key and build_spelling_key(explicit_quotas.stratum) = strata.stratum_key)
group by all
