-- One row per listed subject, with its subgroup, if [targets] columns.subgroup names a column.
-- Spacing and a final full stop are ignored. For letter case, see resolve_groups.
{% if has_subgroups %}
with cells as (
    select distinct
        subgroup as cell,
        normalize_spacing(strip_markup(subgroup)) as spelling
    from (select distinct raw_targets.subgroup from raw_targets where raw_targets.passes_filters) as distinct_cells
)

select distinct
    raw_targets.subject_id,
    coalesce(resolved.group_name, '(blank)') as subgroup
from raw_targets
left join resolve_groups('cells') as resolved on raw_targets.subgroup = resolved.cell
where raw_targets.passes_filters
{% else %}
select
    null::varchar as subject_id,
    null::varchar as subgroup
where false
{% endif %}
