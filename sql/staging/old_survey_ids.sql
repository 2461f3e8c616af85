-- One row per survey id among the votes that is another id without its vowels.
-- Surveys imported before 2017 dropped the vowels, so one species can be RDFX at first and REDFOX later.
-- The two ids are one choice if is_resolved is true. Otherwise a check fails.
with voted_ids as (
    select distinct
        unnest(spellings) as id,
        workflow,
        workflow_version
    from raw_cohort_answers
    where is_survey
),

known_ids as (
    select
        spelling as id,
        is_declared
    from vocabulary
    where is_platform_id
),

full_ids as (
    select id from voted_ids
    union
    select id from known_ids
    union
    select build_platform_id(unnest(exclusions)) as id from parameters
),

pairs as (
    select
        short_ids.id as old_id,
        full_ids.id as full_id,
        -- One version of a survey has ids of one format, so two ids in the same version are two choices.
        bool_or(same_version_ids.id is not null) as is_in_same_version
    from voted_ids as short_ids
    inner join full_ids
        on short_ids.id = regexp_replace(full_ids.id, '[AEIOUY]', '', 'g') and short_ids.id != full_ids.id
    left join voted_ids as same_version_ids
        on
            full_ids.id = same_version_ids.id and short_ids.workflow = same_version_ids.workflow
            and short_ids.workflow_version is not distinct from same_version_ids.workflow_version
    where not (
        short_ids.id in (select known_ids.id from known_ids where known_ids.is_declared)
        and full_ids.id in (select known_ids.id from known_ids where known_ids.is_declared)
    )
    group by short_ids.id, full_ids.id
)

select
    old_id,
    min(full_id) as full_id,
    list_sort(list(pairs.full_id)) as candidates,
    count(*) = 1 and not bool_or(is_in_same_version)
    and old_id not in (select known_ids.id from known_ids) as is_resolved
from pairs
group by old_id
