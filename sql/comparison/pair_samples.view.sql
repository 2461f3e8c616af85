-- One row per ordered pair of runs, with what summarize_samples would give for their paired differences.
-- Listing each pair's differences would be too slow for hundreds of runs. The plain sums are differences of the
-- two runs' sums, and a sum of squares is the squared distance between two lists.
with subjects as (
    select
        models.run,
        models.subject_id,
        models.score,
        clusters.cluster
    from model_subject_scores as models
    left join clusters on models.subject_id = clusters.subject_id
),

cluster_totals as (
    select
        run,
        cluster,
        sum_exactly(score) as total
    from subjects
    where cluster is not null
    group by run, cluster
),

score_lists as (
    select
        run,
        coalesce(list(score order by subject_id) filter (where cluster is null), []) as lone_scores,
        coalesce(list(score order by subject_id) filter (where cluster is not null), []) as clustered_scores
    from subjects
    group by run
),

models as materialized (
    select
        model_samples.*,
        score_lists.* exclude (run),
        (
            select coalesce(list(cluster_totals.total order by cluster_totals.cluster), []) from cluster_totals
            where cluster_totals.run = model_samples.run
        ) as totals
    from model_samples
    inner join score_lists on model_samples.run = score_lists.run
),

pairs as (
    select
        first_run.run,
        second_run.run as versus,
        first_run.n,
        first_run.total - second_run.total as total,
        first_run.weighted_totals - second_run.weighted_totals as weighted_totals,
        first_run.squared_sizes,
        pow(list_distance(first_run.lone_scores, second_run.lone_scores), 2) as lone_squares,
        lone_squares + pow(list_distance(first_run.clustered_scores, second_run.clustered_scores), 2)
        as total_of_squares,
        lone_squares + pow(list_distance(first_run.totals, second_run.totals), 2) as squared_totals
    from models as first_run
    inner join models as second_run on first_run.run != second_run.run
)

select * exclude (lone_squares) from pairs
