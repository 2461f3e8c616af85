-- One row per vote id whose set spans several rows of a plain table, as when a survey has one row per species.
with multi_answer_ids as (
    select vote_id from raw_votes
    where (select not parameters.is_export from parameters)
    group by vote_id
    having min(answer_id) != max(answer_id)
)

select
    raw_votes.vote_id,
    join_labels(flatten(list(split_labels(raw_choices.choice)) filter (where not raw_choices.is_excluded))) as choice
from raw_votes
inner join raw_choices on raw_votes.answer_id = raw_choices.answer_id
inner join raw_cohort_answers as answers on raw_votes.answer_id = answers.answer_id
where
    raw_votes.vote_id in (select multi_answer_ids.vote_id from multi_answer_ids)
    and answers.passes_filters
    and raw_choices.choice is not null
group by raw_votes.vote_id
having min(raw_choices.choice) != max(raw_choices.choice) and not bool_and(raw_choices.is_excluded)
