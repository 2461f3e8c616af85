-- One row per distinct row of the targets file, with whether it passes keep and drop.
with distinct_rows as (
    select
        build_subject_id(subject) as subject_id,
        target as spelling,
        image,
        stratum,
        subgroup,
        cluster,
        filter_values
    from (select distinct * from raw_target_lines) as lines
)

select
    * exclude (filter_values),
    {% if target_filters %}
    matches_filters(split_cells(filter_values), parse_filters(getvariable('target_filters'))) as passes_filters,
    {% else %}
    true as passes_filters,
    {% endif %}
    false as is_malformed
from distinct_rows
-- Skip empty rows.
where subject_id is not null or normalize_cell(spelling) is not null
