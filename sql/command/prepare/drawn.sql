-- One row per subject drawn so far, with the expert's latest review of it.
-- A draw is never repeated: a subject stays drawn even if a newer export changes its votes.
with latest_reviews as (
    select
        subject_id,
        min(decision) as decision,
        min(target) as target,
        min(reason) as reason
    from reviews
    group by subject_id
)

select
    earlier_draws.subject_id,
    earlier_draws.stratum,
    earlier_draws.round,
    earlier_draws.replaces,
    coalesce(latest_reviews.decision, earlier_draws.decision) as decision,
    case
        when parameters.has_independent_targets
            then coalesce(latest_reviews.target, eligibility.target, earlier_draws.target)
    end as target,
    coalesce(latest_reviews.reason, earlier_draws.reason) as reason
from previous_draws as earlier_draws
left join latest_reviews on earlier_draws.subject_id = latest_reviews.subject_id
left join eligibility on earlier_draws.subject_id = eligibility.subject_id
cross join parameters
order by earlier_draws.round, earlier_draws.subject_id
