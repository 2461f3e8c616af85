-- One row per run and human baseline: the padded t of the model minus the baseline, paired subject by subject.
-- Both face the same subjects, so two overlapping intervals are not the test; this is.
-- Of 20 models that only equal the volunteers, one would often look better by chance. So with M runs in
-- the campaign, whichever are requested, each end has 0.025 / M beyond it: for 19 runs, 0.0013 (Bonferroni).
-- A false verdict on any of them then has a chance of 5% at most.
with subject_values as (
    select
        models.run,
        humans.baseline as versus,
        clusters.cluster,
        models.score - humans.score as subject_value
    from model_subject_scores as models
    inner join human_scores as humans on models.subject_id = humans.subject_id
    left join clusters on models.subject_id = clusters.subject_id
),

samples as (
    select
        sums.*,
        variances.* exclude (baseline)
    from summarize_samples('subject_values') as sums
    inner join baseline_variances as variances on sums.versus = variances.baseline
)

select * from compute_padded_t(
    'samples', -1, 0.025 / getvariable('n_runs')::integer, v := volunteer_variance, g := n_effective_volunteers
)
