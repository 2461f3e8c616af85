-- One row per header row among the targets.
with candidate_rows as not materialized (
    select
        'targets' as file,
        subject_id,
        spelling
    from raw_targets
)

select * from find_header_rows('candidate_rows', getvariable('targets_header'))
