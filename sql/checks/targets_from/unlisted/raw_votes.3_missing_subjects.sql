-- One row per subject id that is a missing-value marker. With no list of subjects, its votes would be scored
-- against each other as if they were on one subject.
select distinct
    'votes' as file,
    raw_votes.subject_id as cell,
    'a vote has the subject id ' || raw_votes.subject_id || ', which denotes a missing value. Fill it in, delete'
    || ' the row or, if that is a real id, list the subjects in a [targets] file' as problem
from raw_votes
inner join raw_answers on raw_votes.answer_id = raw_answers.answer_id
where is_missing_value(raw_votes.subject_id){{ "" if votes.task else " and raw_answers.passes_filters" }}
