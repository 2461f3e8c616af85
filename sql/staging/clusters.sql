-- One row per listed subject that is in a cluster, if [targets] columns.cluster names a column.
-- Names match as those of subgroups do. A blank or a missing value is no cluster, so that subject is its own.
-- Clusters are numbered, because a name could be a patient's or a photographer's.
{% if has_clusters %}
with cells as (
    select
        cluster as cell,
        normalize_spacing(strip_markup(cluster)) as spelling
    from (select distinct raw_targets.cluster from raw_targets where raw_targets.passes_filters) as distinct_cells
    where is_cluster_name(spelling)
)

select distinct
    raw_targets.subject_id,
    dense_rank() over (order by resolved.group_name)::integer as cluster
from raw_targets
inner join resolve_groups('cells') as resolved on raw_targets.cluster = resolved.cell
where raw_targets.passes_filters
{% else %}
select
    null::varchar as subject_id,
    null::integer as cluster
where false
{% endif %}
