-- One row per human baseline: the counts of verdicts against it, and the cohort sizes that would decide the others.
-- The floor is the least difference that is detectable with these volunteers on any number of subjects.
with volunteer_terms as (
    select distinct versus, tail, volunteer_variance, n_effective_volunteers from baseline_differences
),

-- More subjects shrink the subjects' variance, but also the degrees of freedom, which fall to G - 1. So with
-- few volunteers the minimum is at a finite number of subjects. Each ratio is one of that variance to V.
ratios as (select pow(unnest(range(21)) / 6, 2) as ratio),

floors as (
    select
        versus,
        min(
            compute_power_multiplier(tail, greatest(n_effective_volunteers - 1, 1) * pow(1 + ratio, 2))
            * sqrt(volunteer_variance * (1 + ratio))
        ) as floor
    from volunteer_terms
    cross join ratios
    group by versus
),

verdicts as (select * from model_differences),

requested_differences as (
    select * from baseline_differences
    where decide_verdict(low, high) = 'cannot_tell'
),

cohort_sizes as (
    {% include "comparison/_cohort_sizes.sql" %}
),

sizes as (
    select
        sizes.versus,
        sizes.difference,
        min(sizes.n_subjects) as fewest,
        max(sizes.n_subjects) as most,
        count(*) - count(sizes.n_subjects) as n_beyond_reach
    from cohort_sizes as sizes
    group by sizes.versus, sizes.difference
)

select
    counts.*,
    floors.floor,
    (
        select coalesce(list({
            'difference': sizes.difference,
            'fewest_subjects': sizes.fewest,
            'most_subjects': sizes.most,
            'n_beyond_reach': sizes.n_beyond_reach
        } order by sizes.difference desc), [])
        from sizes
        where sizes.versus = counts.versus
    ) as to_settle
from count_verdicts('verdicts') as counts
inner join floors on counts.versus = floors.versus
order by counts.versus
