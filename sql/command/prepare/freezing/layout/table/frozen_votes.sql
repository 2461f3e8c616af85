-- One row per row of the vote table on the cohort, scored or not, with only the cells that the campaign reads.
-- Volunteers are numbered. Without ids, a volunteer's votes on a subject keep their order.
select
    raw_votes.vote_id as id,
    split_cells(raw_cohort.subject) as subject_cells,
    cohort.target,
    frozen_names.name as volunteer,
    raw_answers.answer as choice,
    raw_answers.filter_cells
from raw_votes
inner join cohort on raw_votes.subject_id = cohort.subject_id
inner join raw_cohort on raw_votes.subject_key = raw_cohort.subject_key
inner join raw_answers on raw_votes.answer_id = raw_answers.answer_id
left join frozen_names on raw_votes.person_key = frozen_names.person_key
order by
    id, subject_cells, cohort.target, frozen_names.name,
    if(frozen_names.name is null, null, raw_votes.row_no), choice, raw_answers.filter_cells
