-- One row per raw index that occurs instead of an answer's label.
select distinct raw_cohort_answers.answer_index
from raw_cohort_answers
cross join parameters
where raw_cohort_answers.answer_index is not null and raw_cohort_answers.workflow = parameters.workflow
order by raw_cohort_answers.answer_index::hugeint
