-- For each row of baseline_differences in a CTE named requested_differences, and a true difference of 2, 5 or 10
-- points: about how many subjects would detect it.
-- That is the first n at which the detectable difference is no larger. With S^2 the subjects' variance A times the
-- present n + 2, it needs n >= S^2 / ((difference / compute_power_multiplier)^2 - V). With S^2 = 0.2, V = 0.0005 and
-- a multiplier of 3, 10 points need 0.2 / (0.00111 - 0.0005) = 328 subjects.
-- Clusters keep their size, so A falls and their effective number grows in step with n.
-- A true difference d between right-or-wrong scores brings a variance of d (1 - d), so S^2 is taken as at least
-- that. Without this, a model and a crowd that nearly always agree would seem to need only a dozen subjects.
-- V does not shrink with n, so often no n will do: the same run cannot detect 5 points. n_subjects is then null.
-- The t behind compute_power_multiplier depends on n, so we search: upwards until an n is enough, then by bisection.
with recursive
true_differences as (select unnest([0.02, 0.05, 0.10]::double[]) as difference),

searches as (
    select
        run,
        versus,
        difference,
        tail,
        greatest(subject_variance * (n + 2), difference * (1 - difference)) as sample_variance,
        n_effective_clusters / (n + 2) as clusters_per_subject,
        volunteer_variance,
        n_effective_volunteers,
        -- The multiplier is above 2.8, so this first try is too few, and so are all below it.
        floor(sample_variance / pow(difference / 2.8, 2)) as n_tried,
        n_tried - 1 as most_insufficient,
        null::double as fewest_sufficient
    from requested_differences
    cross join true_differences
    union all
    select
        * exclude (df, budget, required_n, next_insufficient, next_sufficient) replace (
            case
                when next_sufficient is null then least(ceil(required_n), 2 * n_tried)
                when next_sufficient - next_insufficient > 1 then floor((next_insufficient + next_sufficient) / 2)
            end as n_tried,
            next_insufficient as most_insufficient,
            next_sufficient as fewest_sufficient
        )
    from (
        select
            *,
            if(budget > 0, sample_variance / budget, 'infinity'::double) as required_n,
            if(n_tried >= required_n, most_insufficient, n_tried) as next_insufficient,
            if(n_tried >= required_n, n_tried, fewest_sufficient) as next_sufficient
        from (
            select
                *,
                pow(difference / compute_power_multiplier(tail, df), 2) - volunteer_variance as budget
            from (
                select
                    *,
                    compute_degrees_of_freedom(
                        sample_variance / n_tried, clusters_per_subject * (n_tried + 2),
                        volunteer_variance, n_effective_volunteers
                    ) as df
                from searches
                where n_tried < 1e9 and pow(difference / 2.8, 2) > volunteer_variance
            ) as open_searches
        ) as budgets
    ) as attempts
)

select
    run,
    versus,
    difference,
    min(fewest_sufficient)::bigint as n_subjects
from searches
group by run, versus, difference
