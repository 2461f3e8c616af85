-- One row per spelling of a login in the vote files. Logins are case-insensitive.
-- A placeholder login has no row, so its votes are never attributed to one person.
with distinct_logins as (select distinct login from raw_vote_lines)

select
    login,
    lower(normalize_id(login)) as person,
    dense_rank() over (order by person)::integer as person_key,
    -- A frozen campaign writes "anonymous 7" where the export had an address token.
    regexp_matches(person, '^not-logged-in-|^anonymous \d+$') as is_anonymous
from distinct_logins
-- `qualify` prevents filter pushdown, which would evaluate this predicate on millions of rows.
qualify not is_placeholder(person) and person not in ('anonymous', 'not-logged-in', 'not-logged-in-')
