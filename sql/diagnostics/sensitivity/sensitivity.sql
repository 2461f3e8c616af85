-- One row per human baseline and other way to count the votes, with how far the baseline moves.
-- A variant is absent where the votes cannot tell it, and all are under leave_one_out.
with variants as (
    select
        'without_repeats' as variant,
        baseline,
        score,
        n_subjects,
        n_votes
    from repeat_effect
    union all
    select
        'without_repeats' as variant,
        baselines.baseline,
        baselines.score,
        summary.n_subjects,
        summary.n_votes
    from baselines
    cross join summary
    where
        summary.n_repeat_votes = 0 and summary.n_volunteers > 0 and not exists (select 1 from repeat_effect)
        and baselines.baseline != 'permutation_reference'
    union all
    select
        'without_before_launch' as variant,
        baseline,
        score,
        n_subjects,
        n_votes
    from launch_effect
    union all
    select
        'without_anonymous' as variant,
        *
    from baselines_without_anonymous
    where (select summary.n_volunteers > 0 from summary)
    union all
    select
        'excluded_as_wrong' as variant,
        *
    from baselines_with_excluded_as_wrong
    union all
    select
        'weighted_plurality' as variant,
        'volunteer_plurality' as baseline,
        weighted_score.score,
        weighted_score.n_subjects,
        summary.n_votes
    from weighted_score
    cross join summary
)

select
    variants.*,
    variants.score - baselines.score as change
from variants
inner join baselines on variants.baseline = baselines.baseline
where change is not null and (select parameters.has_targets from parameters)
order by variants.variant, variants.baseline
