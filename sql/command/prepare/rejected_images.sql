-- One row per image of a subject that was drawn and rejected.
select distinct unnest(listed_subjects.images) as image
from drawn
inner join listed_subjects on drawn.subject_id = listed_subjects.subject_id
where drawn.decision = 'reject'
