-- One row per vote whose ids are not numbers.
select
    'votes' as file,
    coalesce(vote_id::varchar, subject_id) as cell,
    'a classification_id or workflow_id is not a number. Download the export again' as problem
from raw_votes
where
    vote_id is null
    or answer_id in (select raw_answers.answer_id from raw_answers where raw_answers.workflow is null)
