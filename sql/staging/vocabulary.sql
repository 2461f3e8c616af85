-- One row per name that resolves to a label: the labels that [labels] declares with their other spellings or,
-- without [labels], the targets and any scale. In a survey, a label's platform id also resolves to it.
with declared as (
    select
        normalize_cell(entry.label) as label,
        unnest(list_append(entry.spellings, entry.label)) as spelling
    from (select unnest(parameters.labels) as entry from parameters) as entries
),

undeclared as (
    select
        unnest(scale) as spelling,
        true as is_on_scale
    from parameters
    union
    select
        unnest(parse_spellings(spelling)) as spelling,
        false as is_on_scale
    from (select distinct raw_targets.spelling from raw_targets where raw_targets.passes_filters) as cells
),

label_names as (
    select
        label,
        normalize_cell(spelling) as spelling,
        true as is_declared
    from declared
    union all
    select
        -- The scorer looks a label up on its scale by the spelling that the scale uses.
        coalesce(min(undeclared.spelling) filter (where is_on_scale), min(normalize_label(undeclared.spelling)))
        as label,
        normalize_label(label) as spelling,
        false as is_declared
    from undeclared
    where not exists (select 1 from declared)
    group by build_spelling_key(undeclared.spelling)
),

name_variants as (
    select
        label,
        is_declared,
        spelling = build_platform_id(spelling) as is_already_id,
        unnest([spelling, build_platform_id(spelling), replace(build_platform_id(spelling), '_', '')])
        as name_variant,
        unnest([false, true, true]) as is_platform_id
    from label_names
)

select distinct
    label,
    name_variant as spelling,
    build_spelling_key(name_variant) as spelling_key,
    is_declared,
    is_platform_id,
    is_platform_id and is_already_id as is_id_only
from name_variants
where
    name_variant is not null
    and (not is_platform_id or exists (select 1 from raw_cohort_answers where raw_cohort_answers.is_survey))
