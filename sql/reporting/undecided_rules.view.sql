-- One row per unset rule and human baseline, if the rule moves some baseline by over one point.
-- Its check then stops the run. A frozen campaign keeps the votes that it was frozen with.
with effects as (
    select
        'repeats' as setting,
        * exclude (n_repeats),
        n_repeats as n_affected_votes
    from repeat_effect
    where (select parameters.repeats is null from parameters)
    union all
    select
        'live_only' as setting,
        * exclude (n_early_votes),
        n_early_votes as n_affected_votes
    from launch_effect
    where (select parameters.live_only is null from parameters)
)

select * from effects
where (select parameters.needs_decisions from parameters)
qualify bool_or(is_large) over (partition by setting)
