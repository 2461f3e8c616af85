-- One row per subject, workflow and value of the metadata key. Both kinds of export repeat subjects.
-- A subject without the key is not in the cohort.
select
    subject_id,
    workflow,
    spelling,
    image,
    coalesce(matches_filters(split_cells(filter_values), parse_filters(getvariable('target_filters'))), true)
    as passes_filters,
    is_malformed
from (select distinct * exclude (file_no) from raw_target_lines) as lines
where normalize_cell(spelling) is not null or is_malformed
