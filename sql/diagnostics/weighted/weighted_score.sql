-- One row per campaign with a plurality and named volunteers: the mean score of its weighted pluralities.
select
    avg(score order by subject_id) as score,
    count(*) as n_subjects
from weighted_pluralities
having count(*) > 0 and (select summary.n_volunteers > 0 from summary)
