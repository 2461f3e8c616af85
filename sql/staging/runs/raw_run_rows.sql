-- One row per row of each run's file that passes keep and drop, with its answer.
-- From an Inspect log we score the answer that its scorer extracted (without one, the completion), never its grade.
-- A sample that errored is blank. With `extract`, the answer is that pattern's last match.
with lines as (
    select
        lines.file_no,
        build_subject_id(lines.subject) as subject_id,
        normalize_id(lines.epoch) as epoch,
        lines.choices,
        lines.error,
        runs.extract,
        extract_text(coalesce(lines.response, lines.message)) as completion,
        list_sort(list_distinct(json_extract_string(lines.scores, '$.*.answer'))) as extracted_answers,
        -- If the run names its answer column, there is no fallback to the scores or the completion.
        if(runs.reads_answer_column, extract_text(lines.answer), coalesce(extracted_answers[1], completion))
        as raw_answer,
        runs.asks_for_letter,
        lines.target
    from raw_run_lines as lines
    inner join runs on lines.file_no = runs.file_no
    inner join raw_run_filters on lines.file_no = raw_run_filters.file_no
    where case
        when runs.has_filters then matches_filters(split_cells(lines.filter_values), raw_run_filters.filters)
        else true
    end
),

-- A task whose target is a letter that is not among its choices also expects letters.
letter_runs as (
    select distinct file_no from lines
    where asks_for_letter or case
        when choices is not null and strlen(target) = 1
            then regexp_matches(target, '[A-Z]') and not list_contains(json_extract_string(choices, '$[*]'), target)
    end
),

answers as (
    select
        *,
        file_no in (select letter_runs.file_no from letter_runs) as has_letters,
        case
            when lines.extract is null then raw_answer
            -- Some models write no-break spaces, which neither a space nor \s in the pattern would match.
            else regexp_extract_all(regexp_replace(raw_answer, '\p{Zs}', ' ', 'g'), lines.extract, 1)[-1]
        end as answer
    from lines
)

select
    file_no,
    subject_id,
    epoch,
    case
        when error is not null then null
        when has_letters then resolve_letters(answer, choices)
        else answer
    end as spelling,
    case when error is null and answer is null then normalize_cell(raw_answer) end is not null as is_unmatched,
    coalesce(completion, raw_answer) as response,
    case when has_letters then resolve_letters(target, choices) else target end as log_target,
    case
        when len(extracted_answers) > 1
            then list_unique(list_transform(
                extracted_answers, lambda extracted_answer: build_spelling_key(extracted_answer)
            )) > 1
        else false
    end as is_ambiguous
from answers
