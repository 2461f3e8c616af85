-- One row per task that rows answer instead of the campaign's task. Always empty: a plain table has no tasks.
select
    null::varchar as task,
    0::bigint as n_rows
where false
