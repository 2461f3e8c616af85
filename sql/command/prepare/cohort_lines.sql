-- One row per row of the cohort file that an earlier run wrote, as text.
select * from {{ read_file_rows(files, [
    "subject_id", "stratum", "round", "replaces", "decision", "target", "reason"
]) }} as file_rows
