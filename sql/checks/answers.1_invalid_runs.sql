-- One row per error that would make a run's score wrong.
with incomplete_runs as (select answers.run from answers where answers.status = 'missing'),

empty_filtered_runs as (
    select
        raw_run_filters.file_no,
        raw_run_filters.filters,
        (select count(*) from raw_run_lines as lines where lines.file_no = raw_run_filters.file_no) as n_rows
    from raw_run_filters
    where
        len(raw_run_filters.filters) > 0
        and raw_run_filters.file_no not in (select raw_run_rows.file_no from raw_run_rows)
),

run_errors as (
    select
        file_no,
        subject_id,
        1 as priority,
        case
            when is_rounded(subject_id)
                then 'a spreadsheet rounded the id ' || subject_id || '. Use the original file'
            when subject_id not in (select targets.subject_id from targets) then null
            when bool_or(is_ambiguous)
                then
                    'the scorers extract different answers for subject ' || subject_id
                    || '. Choose one, as in columns = { answer = "$.scores.choice.answer" }'
            when count(*) > greatest(count(distinct epoch), 1)
                then
                    'there are ' || count(*) || ' answers for subject ' || subject_id
                    || '. Filter the rows under [[runs]], as in keep = { filter = ["strict"] }.'
                    || ' If they are repeated attempts, number them in an epoch column'
            when count(*) > 1000
                then
                    'subject ' || subject_id || ' has ' || format('{:,}', count(*))
                    || ' epochs, over the limit of 1,000. Check the epoch column'
        end as error_text
    from raw_run_rows
    where subject_id is not null
    group by file_no, subject_id
    union all
    select
        file_no,
        null as subject_id,
        1 as priority,
        case
            when n_rows = 0 then 'the file has no rows. Add the model''s answers'
            else
                'the filter ' || describe_filters(filters) || ' removes '
                || if(n_rows = 1, 'the only row', format('all {:,} rows', n_rows))
                || '. Check `keep` and `drop` under [[runs]]'
        end as error_text
    from empty_filtered_runs
    union all
    select
        runs.file_no,
        null as subject_id,
        2 as priority,
        case
            when bool_or(runs.is_trial)
                then 'the log was created with --limit or --sample-id, and lacks subjects. Move it out of runs/'
            when bool_and(answers.status = 'missing')
                then
                    'subject ' || answers.subject_id || ' has no answer'
                    || '. Add its answer, or set missing = "wrong" for the run under [[runs]]'
            else
                'subject ' || answers.subject_id || ' has only ' || count(*) filter (where answers.status != 'missing')
                || ' of ' || count(*) || ' epochs'
                || '. Add the others, or set missing = "wrong" for the run under [[runs]]'
        end as error_text
    from answers
    inner join runs on answers.run = runs.name
    where runs.missing = 'error' and runs.name in (select incomplete_runs.run from incomplete_runs)
    group by runs.file_no, answers.subject_id
    having bool_or(answers.status = 'missing')
    union all
    select
        runs.file_no,
        null as subject_id,
        3 as priority,
        'no answer is a label'
        || coalesce(' (one is ' || quote_value(min(coalesce(answers.answer, answers.response))[:60]) || ')', '')
        || '. Check its columns, set extract under [[runs]], or list its spellings under [labels]' as error_text
    from answers
    inner join runs on answers.run = runs.name
    -- If a harness's filter or our Inspect task extracted the answers, the columns are correct and the score is 0.
    where not runs.has_filters and not runs.has_log_extract_pattern
    group by runs.file_no
    having not bool_or(answers.status in ('recognised', 'excluded'))
)

select
    'runs_' || run_errors.file_no as file,
    run_errors.subject_id as cell,
    'run ' || quote_value(runs.name) || ': ' || run_errors.error_text as problem
from run_errors
inner join runs on run_errors.file_no = runs.file_no
where run_errors.error_text is not null
qualify run_errors.priority = min(run_errors.priority) over (partition by run_errors.file_no)
