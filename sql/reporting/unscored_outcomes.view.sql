-- One row per outcome other than 'retained' that some of the cohort's rows have.
-- Unlike the ledger, it needs no targets.
select
    outcome::varchar as outcome,
    sum(n_rows)::bigint as n_rows
from outcome_counts
where outcome != 'retained'
group by outcome_counts.outcome
order by outcome_counts.outcome
