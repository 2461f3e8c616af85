-- One row per header row among a run's answers.
with candidate_rows as not materialized (
    select
        'runs_' || file_no as file,
        subject_id,
        spelling
    from raw_run_rows
)

select * from find_header_rows('candidate_rows', getvariable('runs_header'))
