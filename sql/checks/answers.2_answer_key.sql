-- One row per run whose column "answer" seems to be the answer key, with the model's response in another column.
-- A response is usually just the text that the answer was extracted from, so one of these must hold:
-- a response is itself another label;
-- at least 90% of 3 or more answers are correct, although at least 20% do not occur in their responses;
-- at least 99% of 20 or more answers are correct.
-- The other column is "response", or one whose first cells name a label. A column of confidences is neither.
with suspected_answers as (
    select
        runs.file_no,
        runs.has_response_column,
        answers.answer,
        answers.response,
        answers.answer = targets.target as is_correct
    from answers
    inner join runs on answers.run = runs.name
    inner join targets on answers.subject_id = targets.subject_id
    where
        (runs.has_response_column or runs.file_no in (select raw_run_samples.file_no from raw_run_samples))
        and answers.status != 'missing'
),

indicators as (
    select
        file_no,
        has_response_column,
        count(*) as n_answers,
        count(*) filter (where is_correct) / n_answers as correct_share,
        count(*) filter (where not contains(strip_punctuation(response), strip_punctuation(answer))) / n_answers
        as not_in_response_share,
        bool_or(response != answer and response in (select answer_names.label from answer_names)) as is_contradicted
    from suspected_answers
    group by file_no, has_response_column
),

suspected_runs as materialized (
    select * from indicators
    where
        is_contradicted
        or (n_answers >= 3 and correct_share >= 0.9 and not_in_response_share >= 0.2)
        or (n_answers >= 20 and correct_share >= 0.99)
),

sampled_cells as materialized (
    select distinct
        file_no,
        name,
        separate_words(unnest(cells)) as words
    from raw_run_samples
    where file_no in (select suspected_runs.file_no from suspected_runs)
),

alternative_columns as (
    select file_no, 'response' as name from suspected_runs
    where has_response_column
    union
    select sampled_cells.file_no, sampled_cells.name from sampled_cells
    semi join answer_names on contains(sampled_cells.words, separate_words(answer_names.spelling))
)

select
    'runs_' || file_no as file,
    null as cell,
    'the run has both ' || quote_value(min(name)) || ' and "answer", and "answer" looks like the answer key.'
    || ' Under [[runs]], specify the model''s column: columns = { answer = ' || quote_value(min(name))
    || ' }, or { answer = "answer" }' as problem
from alternative_columns
group by file_no
