-- One row per drop setting of [targets] that removes no row, with a summary of its column's values.
{% if has_target_drops %}
with cells as (
    select
        position,
        cell,
        count(*) as n_occurrences
    from (
        select
            generate_subscripts(split_cells(filter_values), 1) as position,
            unnest(split_cells(filter_values)) as cell
        from raw_target_lines
    ) as lines
    group by position, cell
)

select * from summarize_unmatched_drops('cells', parse_filters(getvariable('target_filters')))
{% endif %}
