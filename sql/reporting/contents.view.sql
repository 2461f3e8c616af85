-- One row per table or view that is here, with what its rows are.
select distinct
    table_name as name,
    lower(replace(table_type, 'BASE ', '')) as kind,
    table_comment as comment
from information_schema.tables
where table_schema = 'main'
order by name
