-- One row per baseline that the method has, with its 95% interval. Its n counts subjects.
-- The human baselines' intervals are for the long-run mean over such subjects and such volunteers.
-- The permutation reference is exact.
with subject_values as (
    select
        human_scores.baseline,
        clusters.cluster,
        human_scores.score as subject_value
    from human_scores
    left join clusters on human_scores.subject_id = clusters.subject_id
),

samples as (
    select
        sums.*,
        variances.* exclude (baseline)
    from summarize_samples('subject_values') as sums
    inner join baseline_variances as variances on sums.baseline = variances.baseline
)

select
    baselines.baseline,
    baselines.score,
    padded.low,
    padded.high,
    padded.volunteer_variance / pow(padded.standard_error, 2) as volunteer_share
from baselines
left join compute_padded_t('samples', 0, 0.025, v := volunteer_variance, g := n_effective_volunteers) as padded
    on baselines.baseline = padded.baseline
where baselines.score is not null
order by baselines.baseline
