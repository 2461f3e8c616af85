-- One row per human baseline and subject, with its score.
select
    'average_volunteer' as baseline,
    subject_id,
    score
from subject_scores
union all
select
    'volunteer_plurality' as baseline,
    subject_id,
    score
from subject_pluralities
