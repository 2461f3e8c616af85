-- One row per vote on which a filter on versions, dates or the live period cannot be evaluated.
{% if votes.versions or votes.since or votes.until or votes.live_only %}
with validated_votes as (
    select
        votes.vote_id,
        case
            {% if votes.versions %}
            when votes.version is null then 'has no workflow_version of the form 12.3'
            -- R and pandas write version 12.10 as 12.1.
            when
                parameters.is_resaved
                and not exists (
                    select 1 from votes as all_votes where all_votes.version[2] % 10 = 0 and all_votes.version[2] > 0
                )
                and len(list_distinct(list_transform(
                    [1, 10, 100],
                    lambda multiplier: [votes.version[1], votes.version[2] * multiplier]
                    between parse_version(parameters.min_version) and parse_version(parameters.max_version)
                ))) > 1
                then
                    'has version ' || array_to_string(votes.version, '.')
                    || ', which may have lost a trailing zero when R or pandas saved the file'
            {% endif %}
            {% if votes.since or votes.until %}
            when votes.created_at is null then 'has no created_at of the form 2024-03-05 10:11:12 UTC'
            {% endif %}
            {% if votes.live_only %}
            when votes.is_live is null then 'has malformed JSON in its metadata'
            {% endif %}
        end as cause
    from votes
    cross join parameters
    where coalesce(votes.workflow = parameters.workflow, true)
)

select
    'votes' as file,
    vote_id::varchar as cell,
    'classification ' || vote_id || ' ' || cause || '. Use the unmodified Zooniverse export' as problem
from validated_votes
where cause is not null
{% endif %}
