-- One row per model, human baseline or majority class, best first: the unweighted mean of its campaigns' scores.
-- A model that lacks a campaign has a null score, since it may have skipped the hardest one.
-- Scores are not rescaled between chance and human: that ratio is unbounded when humans are near chance.
with means as (
    select
        name,
        is_model,
        count(*) as n_campaigns,
        case when count(*) = (select suite.n_campaigns from suite) then avg(score order by campaign) end as score
    from campaign_scores
    group by name, is_model
)

select
    *,
    score > (
        select majority.score from means as majority
        where majority.name = 'majority_class' and not majority.is_model
    ) + 1e-12 as is_above_majority_class
from means
order by round(score, 12) desc, n_campaigns desc, is_model asc, name asc
