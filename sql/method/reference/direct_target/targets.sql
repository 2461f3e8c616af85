-- One row per subject that is scored, with its target: the listed subjects with a retained vote.
-- A check stops the run at a subject without one, unless the campaign says unvoted = "drop".
-- It then leaves every score, the permutation reference and the models' included.
select
    subject_id,
    target
from listed_subjects
where subject_id in (select leading_choices.subject_id from leading_choices)
order by subject_id
