-- One row per target class, with its share of the campaign's subjects (not of its votes).
select
    target,
    count(*) as n_subjects,
    count(*) / sum(count(*)) over () as frequency
from targets
where target is not null  -- leave_one_out has no targets
group by target
order by target
