-- One row per invalid row of the targets, or one row if no subject is listed.
select
    'targets' as file,
    coalesce(raw_targets.subject_id, raw_targets.spelling) as cell,
    case
        when raw_targets.subject_id is null
            then
                'the target ' || quote_value(raw_targets.spelling)
                || ' has no subject id. Fill it in, or delete the row'
        when is_rounded(raw_targets.subject_id)
            then
                'a spreadsheet rounded the subject id ' || raw_targets.subject_id
                || '. Copy the ids from the original file into a column formatted as text'
        when raw_targets.is_malformed
            then 'the JSON for subject ' || raw_targets.subject_id || ' is malformed. Download the export again'
        when getvariable('needs_targets')::boolean and normalize_cell(raw_targets.spelling) is null
            then 'subject ' || raw_targets.subject_id || ' has a blank target. Fill it in, or delete the row'
    end as problem
from raw_targets
where raw_targets.passes_filters and problem is not null
union all
select
    'targets' as file,
    null as cell,
    coalesce(
        'no subject has the metadata key ' || quote_value(nullif(getvariable('metadata_key'), '')),
        'no subject is listed'
    )
    || '. Check the file, and the [targets] settings that select from it' as problem
where not exists (select 1 from raw_targets where raw_targets.passes_filters)
