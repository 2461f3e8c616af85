-- One row per keep or drop value of [votes] that seems mistyped, or is ambiguous.
{% if vote_filters %}
with filter_cells as (
    select distinct
        'votes' as section,
        parse_filters(getvariable('vote_filters')) as filters,
        filter_values
    from raw_cells
)

select * from find_near_misses('filter_cells')
union all
select * from find_case_conflicts('filter_cells')
{% endif %}
