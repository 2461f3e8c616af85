-- One row per outcome, with how many input rows had it. The counts sum to the rows read.
with outcomes as (select name as outcome, meaning from list_outcomes()),

-- leave_one_out and consensus_target narrow the cohort after screening, so 'retained' counts
-- the votes that were scored, and the rest are outside the cohort.
in_cohort as (
    select
        outcome,
        sum(n_rows) as n_rows
    from outcome_counts
    where outcome != 'retained'
    group by outcome
    union all
    select
        'retained' as outcome,
        sum(n_votes) as n_rows
    from subject_scores
)

select
    outcomes.outcome,
    case
        when outcomes.outcome = 'not_in_cohort' then row_counts.n_rows - sum(in_cohort.n_rows) over ()
        else coalesce(in_cohort.n_rows, 0)
    end::bigint as n_rows,
    outcomes.meaning
from outcomes
left join in_cohort on outcomes.outcome = in_cohort.outcome
cross join row_counts
order by outcomes.outcome::outcome
