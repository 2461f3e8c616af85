-- One row per subject that the targets file puts in two clusters, or one row if it puts none in any.
{% if has_clusters %}
select
    'targets' as file,
    subject_id as cell,
    'subject ' || subject_id || ' is in ' || count(*) || ' clusters. Assign it to one, or set [targets]'
    || ' columns.cluster to a column that has one value for each subject' as problem
from clusters
group by subject_id
having count(*) > 1
union all
select
    'targets' as file,
    null as cell,
    'the column of clusters is blank for every subject. Fill it in, or remove [targets] columns.cluster' as problem
where not exists (select 1 from clusters)
{% endif %}
