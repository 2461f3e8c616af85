-- One row per campaign that has a weighted plurality: its score, and how many models score above, at and below it.
select
    weighted.score,
    weighted.score - (
        select baselines.score from baselines where baselines.baseline = 'volunteer_plurality'
    ) as change,
    count(*) filter (where models.score > weighted.score + 1e-12) as n_models_above,
    count(*) filter (where models.score < weighted.score - 1e-12) as n_models_below,
    count(models.run) - n_models_above - n_models_below as n_models_level
from weighted_score as weighted
left join model_scores as models on true
group by weighted.score
