-- One row per scored subject, with its images in order.
select
    targets.subject_id,
    listed_subjects.images
from targets
inner join listed_subjects on targets.subject_id = listed_subjects.subject_id
order by targets.subject_id
