-- One row per run: the mean of one score a subject, and its 95% interval.
-- That is Wilson's on the number of subjects, which needs independent subjects that are right or wrong. So it is the
-- padded t with clusters, under leave_one_out, and under a scorer that gives partial credit.
with samples as (select * from model_samples),

answer_counts as (
    select
        run,
        sum(n_blank)::bigint as n_blank,
        sum(n_unrecognised)::bigint as n_unrecognised,
        sum(n_excluded)::bigint as n_excluded,
        sum(n_answers)::bigint as n_answers
    from model_subject_scores
    group by run
),

scoring as (
    select has_targets and not gives_fractions and not exists (select 1 from clusters) as takes_wilson
    from parameters
)

select
    padded.run,
    padded.total / padded.n as score,
    if(scoring.takes_wilson, compute_wilson_bound(score, padded.n, -1), padded.low) as low,
    if(scoring.takes_wilson, compute_wilson_bound(score, padded.n, 1), padded.high) as high,
    answer_counts.* exclude (run)
from compute_padded_t('samples', 0, 0.025) as padded
inner join answer_counts on padded.run = answer_counts.run
cross join scoring
order by score desc, padded.run asc
