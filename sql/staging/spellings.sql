-- One row per spelling among the votes, targets and exclusions, with the label that it resolves to.
-- n_labels is 0 for a spelling outside the vocabulary, which is its own label.
with raw_spellings as (
    select
        unnest(spellings) as spelling,
        'vote' as used_as
    from raw_cohort_answers
    union
    select
        unnest(parse_spellings(spelling)) as spelling,
        'target' as used_as
    from (select distinct raw_targets.spelling from raw_targets where raw_targets.passes_filters) as cells
    union
    select
        unnest(exclusions) as spelling,
        'exclusion' as used_as
    from parameters
),

input_spellings as (
    select
        coalesce(old_survey_ids.full_id, raw_spellings.spelling) as spelling,
        raw_spellings.spelling as raw_spelling,
        raw_spellings.used_as
    from raw_spellings
    left join old_survey_ids on raw_spellings.spelling = old_survey_ids.old_id
),

surveys as (select coalesce(bool_or(is_survey), false) as is_survey from raw_cohort_answers),

-- In a survey, an exclusion outside the vocabulary also matches its platform id.
exclusion_names as (
    select
        min(normalize_label(input_spellings.spelling)) as label,
        build_spelling_key(input_spellings.spelling) as label_key,
        lower(build_platform_id(label_key)) as id_key
    from input_spellings
    cross join surveys
    where input_spellings.used_as = 'exclusion' and surveys.is_survey
    group by label_key
),

known_labels as (
    select * from vocabulary
    union all by name
    select
        label,
        label as spelling,
        unnest([label_key, id_key]) as spelling_key
    from exclusion_names
    where
        label_key not in (select vocabulary.spelling_key from vocabulary)
        and id_key not in (select vocabulary.spelling_key from vocabulary)
    qualify count(*) over (partition by id_key) = 1
)

select
    input_spellings.raw_spelling as spelling,
    input_spellings.used_as,
    resolved_labels.label,
    resolved_labels.n_labels,
    surveys.is_survey
from input_spellings
cross join surveys
inner join resolve_labels('input_spellings', 'known_labels') as resolved_labels
    on input_spellings.spelling = resolved_labels.spelling
where resolved_labels.label is not null
