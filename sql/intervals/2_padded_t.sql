-- One end (side -1 or 1) of Wilson's 95% interval for a share p of n subjects.
create macro compute_wilson_bound(p, n, side, z := 1.959963984540054::double) as
case
    when p = (1 + side) / 2 then p  -- none right or all right, where rounding would leave p just outside
    else (p + z * z / (2 * n) + side * z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n)
end;

-- The degrees of freedom of a variance that is part subjects' (a, from c clusters) and part volunteers' (v, from g).
-- The lower limit keeps t finite when nearly all subjects are in one cluster. The interval is then the whole range.
create macro compute_degrees_of_freedom(a, c, v, g) as
greatest(0.1, pow(a + v, 2) / (pow(a, 2) / greatest(c - 1, 1e-9) + pow(v, 2) / greatest(g - 1, 1)));

-- How many standard errors a true difference must be, to be detected with 80% power.
create macro compute_power_multiplier(tail, df) as
list_sum(list_transform([tail, 0.2], lambda tail_area: compute_t_quantile(tail_area, df)));

-- The mean of n values that add up to `total`, and of the two pseudo-observations `min_value` and 1.
create macro compute_padded_mean(total, n, min_value) as (total + min_value + 1) / (n + 2);

-- The sums that compute_padded_t needs. `subject_values` has one row per sample and subject: the columns that name
-- the sample, the subject's `cluster`, and its `subject_value`. A subject whose cluster is null is its own cluster.
-- With T a cluster's total and m its size, the last three sums are those of T^2, T m and m^2.
create macro summarize_samples(subject_values) as table
    with cluster_sums as (
        select
            * exclude (subject_value),
            count(*) as m,
            sum_exactly(subject_value) as t,
            sum_exactly(subject_value * subject_value) as squares
        from query_table(subject_values)
        group by all
    )

    select
        * exclude (cluster, m, t, squares),
        sum(m)::bigint as n,
        sum(t order by t) as total,
        sum(squares order by squares) as total_of_squares,
        sum(if(cluster is null, squares, t * t) order by t, cluster is null) as squared_totals,
        sum(if(cluster is null, t, t * m) order by t, m, cluster is null) as weighted_totals,
        sum(if(cluster is null, m, m * m))::bigint as squared_sizes
    from cluster_sums
    group by all;

-- The padded t interval for the mean of one value a subject, each from `min_value` to 1, with `tail_area` beyond
-- each end (0.025 for 95%). Two pseudo-observations, one at each end of the range, preserve its coverage when
-- nearly all values agree.
-- `samples` has one row per interval, with the columns of summarize_samples. Where a human baseline is involved,
-- `v` is the column with its volunteers' variance, and `g` the one with their effective number.
-- Scores 1, 1, 0, 1 are padded to six, whose mean is 2/3 and whose sample variance is 4/15. With no
-- volunteers' variance, the standard error is sqrt(4/15 / 6) = 0.211, on 5 degrees of freedom.
--
-- The scores within one cluster are correlated, so its subjects count for less than their number. Each
-- pseudo-observation is a cluster of its own, which makes N = n + 2 values. Let r be a cluster's sum of (value - the
-- padded mean), and C = N^2 / sum of m^2 the effective number of clusters. The subjects' variance A is then
-- C / (C - 1) x sum of r^2 / N^2, on C - 1 degrees of freedom, but never less than for independent subjects.
-- If every subject is its own cluster, C = N and the two are equal.
-- The clusters 1 1 1 | 0 0 0 | 1 1 | 1 0 have the padded mean 7/12, C = 36/7 and A = 0.0505, against 0.0221.
create macro compute_padded_t(samples, min_value, tail_area, v := 0, g := 1) as table
    with centred as (
        select
            *,
            tail_area as tail,
            compute_padded_mean(total, n, min_value) as centre,
            pow(n + 2, 2) / (squared_sizes + 2) as n_effective_clusters
        from query_table(samples)
    ),

    variances as (
        select
            * exclude (total_of_squares, squared_totals, weighted_totals, squared_sizes),
            greatest(
                (total_of_squares + min_value * min_value + 1 - (n + 2) * centre * centre) / (n + 1) / (n + 2),
                (
                    squared_totals - 2 * centre * weighted_totals + centre * centre * squared_sizes
                    + pow(min_value - centre, 2) + pow(1 - centre, 2)
                ) * n_effective_clusters / (n_effective_clusters - 1) / pow(n + 2, 2)
            ) as subject_variance
        from centred
    ),

    padded as materialized (
        select
            *,
            sqrt(subject_variance + v) as standard_error,
            compute_degrees_of_freedom(subject_variance, n_effective_clusters, v, g) as df
        from variances
    ),

    -- Thousands of pairs of models share one t.
    quantiles as (
        select
            *,
            compute_t_quantile(tail, df) as t
        from (select distinct tail, df from padded) as distinct_inputs
    )

    select
        padded.*,
        greatest(min_value, padded.centre - quantiles.t * padded.standard_error) as low,
        least(1, padded.centre + quantiles.t * padded.standard_error) as high
    from padded
    inner join quantiles on padded.tail = quantiles.tail and padded.df = quantiles.df;

-- The verdict is read off the interval, so the two always agree.
create macro decide_verdict(low, high) as
case when low > 0 then 'better' when high < 0 then 'worse' else 'cannot_tell' end;

-- For each baseline in `verdicts` (versus, verdict), how many models have each verdict.
create macro count_verdicts(verdicts) as table
    select
        versus,
        count(*) filter (where verdict = 'better') as n_better,
        count(*) filter (where verdict = 'worse') as n_worse,
        count(*) filter (where verdict = 'cannot_tell') as n_undecided
    from query_table(verdicts)
    group by versus;
