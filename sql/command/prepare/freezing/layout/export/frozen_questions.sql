-- One row per wording in `questions` that the frozen rows have. Any other would be reported as a misspelling.
with listed_questions as (select unnest(questions) as question from parameters)

select question from listed_questions
where build_loose_key(question) in (
    select build_loose_key(answers.question)
    from raw_cohort_answers as answers
    cross join parameters
    where
        coalesce(answers.workflow = parameters.workflow, true)
        and answers.answer_id in (
            select raw_votes.answer_id from raw_votes
            semi join cohort on raw_votes.subject_id = cohort.subject_id
        )
)
