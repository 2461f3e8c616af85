-- One row per row of the targets file, as text.
select * from {{ read_file_rows(files, [
    "subject", "target", "image", "stratum", "subgroup", "cluster", "filter_values"
]) }} as file_rows
