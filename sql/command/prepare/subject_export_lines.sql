-- One row per row of the subjects export that [selection] names, as text.
select * from {{ read_file_rows(files, ["subject", "locations"]) }} as file_rows
