-- One row per run whose extract is not a regular expression with one group.
select
    'campaign' as file,
    null as cell,
    'run ' || quote_value(name) || ': extract = ''' || runs.extract
    || ''' is not a regular expression with exactly one capture group.'
    || ' Write it as extract = ''ANSWER: (.+)'', with (?:...) for other groups and no look-ahead or look-behind'
    as problem
from runs
-- The added alternative matches the empty string. Extracting a group that the pattern lacks raises an error.
where
    runs.extract is not null
    and (
        try(regexp_extract_all('', runs.extract || '|', 1)) is null
        or try(regexp_extract_all('', runs.extract || '|', 2)) is not null
    )
