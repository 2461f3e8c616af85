-- One row per row of a classifications or subjects export, with the value of the metadata key.
-- A classifications export has the metadata in subject_data, under the subject's id.
with lines as (
    select
        *,
        normalize_id(subject) as subject_id,
        coalesce(subject_data, metadata) as cell,
        if(subject_data is null, '/', '/' || subject_id || '/')
        || replace(replace(getvariable('metadata_key'), '~', '~0'), '/', '~1') as pointer
    from {{ read_file_rows(files, [
        "subject", "workflow", "subject_data", "metadata", "locations", "filter_values"
    ]) }} as file_rows
)

select
    file_no,
    subject_id,
    try_cast(workflow as bigint) as workflow,
    try(json_extract_string(cell, pointer)) as spelling,
    locations as image,
    filter_values,
    not json_valid(cell) and cell not in ('subject_data', 'metadata') as is_malformed  -- a repeated header is valid
from lines
