-- One row per subject in the vote files, with no target: the campaign lists no subjects.
select distinct
    raw_subjects.subject_id,
    null::varchar as spelling,
    null::varchar as image,
    null::varchar as stratum,
    null::varchar as subgroup,
    true as passes_filters,
    false as is_malformed
from raw_subjects
cross join parameters
where
    raw_subjects.subject_id is not null
    -- In an export, neither a group of subjects nor a repeated header is a subject.
    and not (parameters.is_export and regexp_matches(raw_subjects.subject_id, ';|^subject_ids$'))
