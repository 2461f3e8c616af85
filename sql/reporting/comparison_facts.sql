-- One row per campaign: what the sentences about its comparison state, beyond the values in comparison.json.
with top_models as (
    select run from model_scores
    qualify rank() over (order by round(score, 12) desc) = 1  -- scores that differ by rounding error are tied
),

detection as (
    select
        min(detectable_difference) as min_detectable_difference,
        max(detectable_difference) as max_detectable_difference,
        min_detectable_difference <= 1 as can_detect_difference  -- no difference exceeds 100 points
    from model_differences
    where versus = 'average_volunteer'
),

-- For each human baseline, the smallest difference that this cohort would show for every undecided model.
sufficient_sizes as (
    select
        versus,
        min(estimate.difference) as difference
    from (select standings.versus, unnest(standings.to_settle) as estimate from standings) as estimates
    where estimate.n_beyond_reach = 0 and estimate.most_subjects <= (select summary.n_subjects from summary)
    group by versus
)

select
    detection.*,
    (select count(*) from top_models) as n_top_models,
    (select coalesce(map_from_entries(list((sufficient_sizes.versus, sufficient_sizes.difference))),
        map()) from sufficient_sizes)
    as sufficient_differences,
    -- Past the median number of votes, the crowd curve understates a larger crowd.
    (
        select count(*) > 0 from model_worth
        where coalesce(model_worth.worth_high, model_worth.last_k) > model_worth.usual_votes
    ) as has_overstated_worth,
    get_max_unread_share()::double as max_unread_share,
    (select empty_tables.cause from empty_tables where empty_tables.name = 'crowd_curve') as no_curve_reason
from detection
