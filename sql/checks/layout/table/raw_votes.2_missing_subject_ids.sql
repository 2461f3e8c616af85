-- One row per vote that has no subject id, unless keep or drop removes it.
select
    'votes' as file,
    coalesce(raw_votes.vote_id::varchar, raw_answers.answer) as cell,
    'a vote has no subject id. Fill it in, or delete the row' as problem
from raw_votes
inner join raw_answers on raw_votes.answer_id = raw_answers.answer_id
where raw_votes.subject_id is null and raw_answers.passes_filters
