-- One row per keep or drop value of [targets] that seems mistyped, or is ambiguous.
{% if target_filters %}
with filter_cells as (
    select
        'targets' as section,
        parse_filters(getvariable('target_filters')) as filters,
        filter_values
    from (select distinct raw_target_lines.filter_values from raw_target_lines) as lines
)

select * from find_near_misses('filter_cells')
union all
select * from find_case_conflicts('filter_cells')
{% endif %}
