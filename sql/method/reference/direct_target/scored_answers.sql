-- One row per answer of a run, scored by the volunteers' own scorer.
-- A blank, refused, errored or unrecognised answer scores 0 and stays in the denominator. So does an
-- excluded choice, although a volunteer's vote for one is removed.
select
    answers.*,
    targets.target,
    score(case when answers.status = 'recognised' then answers.answer end, targets.target) as score
from answers
inner join targets on answers.subject_id = targets.subject_id
