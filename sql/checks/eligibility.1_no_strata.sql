-- One row per campaign in which no subject has a stratum.
select
    'campaign' as file,
    null as cell,
    'no subject has a ' || strata || ' to stratify by. Before there are targets, use strata = "plurality"' as problem
from selection
where not exists (select 1 from eligibility where eligibility.stratum is not null)
