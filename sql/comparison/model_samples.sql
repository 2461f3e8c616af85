-- One row per run, with the sums of its subjects' scores that compute_padded_t needs.
with subject_values as (
    select
        models.run,
        clusters.cluster,
        models.score as subject_value
    from model_subject_scores as models
    left join clusters on models.subject_id = clusters.subject_id
)

select * from summarize_samples('subject_values')
