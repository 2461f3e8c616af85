-- One row per target class that the page shows: all of them, up to 200.
-- Past that, those stay on which a model or a human baseline loses the most subjects.
select
    target,
    n_subjects
from class_accuracy
group by target, n_subjects
order by n_subjects * (1 - min(score)) desc, n_subjects desc, target asc
limit 200
