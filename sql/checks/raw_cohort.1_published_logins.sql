-- One row per keep, drop, subgroup or stratum that would publish an e-mail address or a volunteer's login.
-- In a large crowd, some login is "test" or "north". So a login of letters alone counts only if three or more
-- of the column's values are logins, and they are the majority.
{% if has_published_columns %}
with cells as (
    select
        name,
        unnest(case role
            when 'subgroup'
                then (select list(distinct raw_targets.subgroup) from raw_targets where raw_targets.passes_filters)
            when 'stratum'
                then (select list(distinct raw_targets.stratum) from raw_targets where raw_targets.passes_filters)
            else spellings
        end) as cell
    from raw_published_columns
),

classified_cells as (
    select
        name,
        lower(normalize_id(cell)) as person,
        regexp_matches(person, '\pL')
        and hash_login(person, getvariable('salt')) in (select raw_login_hashes.login_hash from raw_login_hashes)
        as is_login
    from cells
    where person is not null
)

select
    'campaign' as file,
    null as cell,
    describe_personal_column(name) as problem
from classified_cells
group by name
having
    bool_or(is_login and regexp_matches(person, '\PL'))
    or bool_or(regexp_matches(person, '^\S+@\S+\.\pL+$|^not-logged-in-.'))
    or count(*) filter (where is_login) > greatest(2, count(*) / 2)
{% if has_target_filters %}
union all
select
    'campaign' as file,
    null as cell,
    describe_personal_column(published.name) as problem
from raw_target_filter_hashes as filter_hashes
inner join raw_published_columns as published
    on filter_hashes.position = published.position and published.role = 'targets'
group by published.name, filter_hashes.position
having
    count(*) filter (where filter_hashes.login_hash in (select raw_login_hashes.login_hash from raw_login_hashes))
    > greatest(2, count(*) / 2)
{% endif %}
{% endif %}
