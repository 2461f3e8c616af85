-- One row per keep or drop setting of [targets] and value in its column, hashed in the same way as a login.
{% if has_target_filters %}
with cells as (
    select distinct
        generate_subscripts(split_cells(filter_values), 1) as position,
        unnest(split_cells(filter_values)) as cell
    from (select distinct raw_target_lines.filter_values from raw_target_lines) as lines
)

select
    position,
    case
        when regexp_matches(cell, '\pL') then hash_login(lower(normalize_id(cell)), getvariable('salt'))
    end as login_hash
from cells
where normalize_cell(cell) is not null
{% endif %}
