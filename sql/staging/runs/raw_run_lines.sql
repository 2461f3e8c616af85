-- One row per row of each run's file, as text. The last five roles are parts of an Inspect sample.
select * from {{ read_file_rows(files, [
    "subject", "epoch", "answer", "response", "filter_values", "message", "scores", "choices", "target", "error"
]) }} as file_rows
