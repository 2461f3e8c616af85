-- One row per pair of names that may be one model: they are similar, and no campaign has both.
with models as (
    select
        name,
        -- A name may have a provider prefix or a settings suffix.
        strip_punctuation(regexp_replace(name, '^[^ ]*/| \(.*\)$', '', 'g')) as stripped_name,
        list(campaign) as campaigns
    from campaign_scores
    where is_model
    group by name
)

select distinct
    least(first_model.name, second_model.name) as name,
    greatest(first_model.name, second_model.name) as other_name
from models as first_model
inner join models as second_model on not list_has_any(first_model.campaigns, second_model.campaigns)
where
    first_model.stripped_name = second_model.stripped_name
    or is_similar(first_model.stripped_name, second_model.stripped_name, 4)
order by name, other_name
