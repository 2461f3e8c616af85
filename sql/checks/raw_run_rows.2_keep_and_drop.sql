-- One row per keep or drop value of a run that is ambiguous.
with filter_cells as (
    select
        '[runs]' as section,
        raw_run_filters.filters,
        lines.filter_values
    from (select distinct raw_run_lines.file_no, raw_run_lines.filter_values from raw_run_lines) as lines
    inner join raw_run_filters on lines.file_no = raw_run_filters.file_no
    where lines.filter_values is not null
)

select * from find_case_conflicts('filter_cells')
