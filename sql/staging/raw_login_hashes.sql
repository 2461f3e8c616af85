-- One row per volunteer in the vote files, with a hash instead of the login, so that the table can be cached.
select distinct
    person_key,
    hash_login(person, getvariable('salt')) as login_hash,
    is_anonymous
from raw_logins
