-- One row per stratum that has fewer eligible subjects than its quota, or one row if none is drawn.
with removals as (
    select
        coalesce(' (removed from the pool: ' || string_agg(n_removed || ' for ' || meaning, '; ') || ')', '')
        as removal_summary
    from funnel
    where n_removed > 0
)

select
    'campaign' as file,
    null as cell,
    'the stratum ' || quote_value(quotas.stratum) || ' needs ' || quotas.quota || ' subjects and has '
    || quotas.n_eligible || ' eligible. Under [selection], lower quota or size, or relax an eligibility rule'
    || removals.removal_summary as problem
from quotas
cross join removals
where quotas.n_eligible < quotas.quota
union all
select
    'campaign' as file,
    null as cell,
    'no subject can be drawn. Relax an eligibility rule under [selection]' || removal_summary as problem
from removals
where not exists (select 1 from quotas where quotas.quota > 0 or quotas.n_eligible > 0)
