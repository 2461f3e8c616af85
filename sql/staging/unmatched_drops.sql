-- One row per drop setting that removes no row, with the most frequent values of its column.
-- Such a setting may be mistyped. A value that is a volunteer's login is only counted.
{% if votes.drop or has_target_drops %}
with drops as (
    {% if votes.drop %}
    select 'votes' as section, * from raw_unmatched_vote_drops
    {% endif %}
    {% if votes.drop and has_target_drops %}
    union all
    {% endif %}
    {% if has_target_drops %}
    select 'targets' as section, * from raw_unmatched_target_drops
    {% endif %}
),

private_values as (
    select coalesce(list(cell), []) as cells
    from (select unnest(drops.displayable_values) as cell from drops) as candidates
    where
        regexp_matches(cell, '\pL')
        and hash_login(lower(cell), getvariable('salt')) in (select raw_login_hashes.login_hash from raw_login_hashes)
)

select
    drops.section,
    drops.name,
    drops.spellings,
    list_filter(drops.displayable_values, lambda cell: not list_contains(private_values.cells, cell)) as public_values,
    drops.n_values - len(public_values) as n_other_values
from drops
cross join private_values
order by drops.section desc, drops.name asc
{% else %}
select
    null::varchar as section,
    null::varchar as name,
    null::varchar[] as spellings,
    null::varchar[] as public_values,
    null::bigint as n_other_values
where false
{% endif %}
