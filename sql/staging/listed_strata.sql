-- One row per listed subject that has a cell in the column which [selection] strata names.
-- A check fails if a subject is in two strata.
with cells as (
    select
        stratum as cell,
        normalize_spacing(stratum) as spelling
    from (select distinct raw_targets.stratum from raw_targets where raw_targets.passes_filters) as distinct_cells
)

select distinct
    raw_targets.subject_id,
    resolved.group_name as stratum
from raw_targets
inner join resolve_groups('cells') as resolved on raw_targets.stratum = resolved.cell
where raw_targets.passes_filters and resolved.group_name is not null
