-- One row per subject that the targets file puts in two strata.
select
    'targets' as file,
    subject_id as cell,
    'subject ' || subject_id || ' is in ' || count(*) || ' strata. Assign it to one' as problem
from listed_strata
group by subject_id
having count(*) > 1
