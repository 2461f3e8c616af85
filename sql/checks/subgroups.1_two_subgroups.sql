-- One row per subject that the targets file puts in two subgroups.
{% if has_subgroups %}
select
    'targets' as file,
    subject_id as cell,
    'subject ' || subject_id || ' is in the subgroups ' || min(subgroup) || ' and ' || max(subgroup)
    || '. Assign it to one' as problem
from subgroups
group by subject_id
having count(*) > 1
{% endif %}
