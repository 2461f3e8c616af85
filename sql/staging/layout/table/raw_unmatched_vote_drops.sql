-- One row per drop setting of [votes] that removes no row, with a summary of its column's values.
{% if votes.drop %}
with cells as (select * from raw_filter_cells)

select * from summarize_unmatched_drops('cells', parse_filters(getvariable('vote_filters')))
{% endif %}
