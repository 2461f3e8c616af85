-- One row per login in the exclude_volunteers file, in lower case and without a leading @.
with lines as (
    select unnest(regexp_split_to_array(content, '[\r\n]+')) as line
    from read_text(getvariable('excluded_volunteers'))
)

select distinct
    lower(normalize_id(ltrim(trim(normalize_cell(line), '",;'), '@'))) as person,
    hash_login(person, getvariable('salt')) as login_hash
from lines
where person is not null
