-- One row per line of the exclude_volunteers file that seems to hold several logins.
select
    'excluded_volunteers' as file,
    null as cell,
    'a line has a comma, semicolon or tab, and matches no login. Write one login per line' as problem
from raw_excluded_volunteers
where
    regexp_matches(person, '[,;\t]')
    and login_hash not in (select raw_login_hashes.login_hash from raw_login_hashes)
