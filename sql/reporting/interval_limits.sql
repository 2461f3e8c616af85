-- One row per known limit of the human baselines' intervals that this campaign meets. Outputs state them.
with limits as (
    select
        unnest([
            case
                when parameters.is_fixed_panel then null  -- its intervals need no volunteer ids
                when crowd.n_volunteers = 0 then 'no_volunteer_ids'
                when crowd.unnamed_share > 0.5 then 'few_volunteer_ids'
            end,
            case when baselines.score >= 0.98 then 'near_ceiling' end
        ]) as name
    from volunteer_variance as crowd
    inner join baselines on baselines.baseline = 'volunteer_plurality'
    cross join parameters
)

select name from limits
where name is not null
