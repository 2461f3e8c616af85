-- One row per run: how many volunteers it is worth by the crowd curve, and the same at each end of its interval.
-- That is the first k whose plurality scores as well as the model; 0 if the model is below one
-- volunteer; null if no k up to last_k does. Scores within 1e-12 are equal, but for rounding.
-- On the curve 48%, 48%, 56%, 56%, 80%, a model at 50% (from 24% to 76%) is worth 3 (from 0 to 5).
-- A model that does not score above the majority class has no worth, and no last_k: with 88 cats in 100
-- subjects, always answering "cat" would otherwise be worth several volunteers.
with models as (
    select
        *,
        score > (select majority_score.score from majority_score) + 1e-12 as is_above_majority_class
    from model_scores
),

points as (
    select
        run,
        is_above_majority_class,
        unnest(['score', 'low', 'high']) as point,
        unnest([score, low, high]) as score
    from models
),

worth as (
    select
        points.run,
        points.is_above_majority_class,
        points.point,
        case
            when bool_or(crowd_curve.k = 1 and points.score < crowd_curve.score - 1e-12) then 0
            else min(crowd_curve.k) filter (where crowd_curve.score >= points.score - 1e-12)
        end as k,
        max(crowd_curve.k) as last_k
    from points
    left join crowd_curve on points.is_above_majority_class
    group by points.run, points.is_above_majority_class, points.point
)

select
    run,
    is_above_majority_class,
    max(k) filter (where point = 'score') as worth_volunteers,
    max(k) filter (where point = 'low') as worth_low,
    max(k) filter (where point = 'high') as worth_high,
    max(last_k) as last_k,
    -- Half of the subjects have no more votes than this, so past it the curve understates a crowd.
    (select quantile_disc(subject_scores.n_votes, 0.5) from subject_scores) as usual_votes
from worth
group by run, is_above_majority_class
