-- One row per stratum that has too few subjects left to replace its rejected ones.
select
    'campaign' as file,
    null as cell,
    'the stratum ' || quote_value(stratum) || ' needs ' || count(*) || ' replacements and has ' || count(subject_id)
    || ' left. Use a newer export, or add a rule to waive_for_replacements' as problem
from replacements
group by stratum
having count(subject_id) < count(*)
