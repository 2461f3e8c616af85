-- One row per model and setting whose value differs between campaigns, so that one name may cover different runs.
-- A setting that one run omits differs too, unless that run has no settings.
with model_settings as (
    select
        name,
        settings,
        count(*) over (partition by name) as n_runs
    from campaign_scores
    where is_model and len(json_keys(settings)) > 0
),

setting_values as (
    select
        name,
        n_runs,
        unnest(json_keys(settings)) as setting,
        unnest(json_extract(settings, '$.*')) as setting_value
    from model_settings
)

select
    name,
    setting
from setting_values
group by name, setting, n_runs
having count(distinct setting_value::varchar) > 1 or count(*) < n_runs
order by name, setting
