-- One row per run and human baseline whose verdict would change if each subgroup were a cluster.
-- There is no row if the campaign names its clusters, or has only one subgroup.
{% if has_subgroups and not has_clusters %}
with clusters as (
    select
        subject_id,
        subgroup as cluster
    from subgroups
    where is_cluster_name(subgroup) and subject_id in (select targets.subject_id from targets)
),

clustered_differences as (
    {% include "comparison/baseline_differences.sql" %}
)

select
    model_differences.run,
    model_differences.versus,
    model_differences.verdict,
    decide_verdict(clustered.low, clustered.high) as clustered_verdict
from model_differences
inner join clustered_differences as clustered
    on model_differences.run = clustered.run and model_differences.versus = clustered.versus
where
    clustered_verdict != model_differences.verdict
    and (select count(distinct clusters.cluster) > 1 from clusters)
order by model_differences.run, model_differences.versus
{% else %}
select
    null::varchar as run,
    null::varchar as versus,
    null::varchar as verdict,
    null::varchar as clustered_verdict
where false
{% endif %}
