-- One row per row of the expert's sheet, as text.
select * from {{ read_file_rows(files, ["subject", "decision", "target", "reason"]) }} as file_rows
