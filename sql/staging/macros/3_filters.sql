-- Parse the keep and drop settings of [votes] or [targets] from the JSON that the runner binds.
create macro parse_filters(filters_json) as
from_json(filters_json, '[{"name": "varchar", "is_keep": "boolean", "spellings": "varchar[]"}]');

-- The keys of the cells that a listed value matches. Programs write true as 1, T or yes, so true matches all
-- of those, and each of those matches true. But yes does not match 1, and T may be a class of its own.
create macro list_matching_keys(listed_key) as
case
    when listed_key = 'true' then ['true', 't', 'yes', 'y', '1']
    when listed_key = 'false' then ['false', 'f', 'no', 'n', '0']
    when listed_key in ('t', 'yes', 'y', '1') then [listed_key, 'true']
    when listed_key in ('f', 'no', 'n', '0') then [listed_key, 'false']
    else [listed_key]
end;

create macro is_listed(cell, spellings) as
list_contains(
    flatten(list_transform(
        list_transform(spellings, lambda listed_value: coalesce(build_spelling_key(listed_value), '')),
        lambda listed_key: list_matching_keys(listed_key)
    )),
    -- NumPy's savetxt writes a flag as 1.000e+00.
    regexp_replace(coalesce(build_spelling_key(cell), ''), '^([01])(\.0*)?e[-+]?0+$', '\1')
);

-- Whether a row passes all of `filters`. `cells` has one cell for each keep or drop setting.
create macro matches_filters(cells, filters) as
list_bool_and(list_transform(
    range(1, len(filters) + 1), lambda i: filters[i].is_keep = is_listed(cells[i], filters[i].spellings)
));

-- A filter column can hold personal data, so each cell that its setting does not list is redacted.
create macro redact_unlisted_cells(cells, filters) as
list_transform(
    range(1, len(filters) + 1), lambda i: if(is_listed(cells[i], filters[i].spellings), cells[i], '(other)')
);

-- Whether `column_name` indicates a column of people's names, as user_login and checkedBy do.
create macro is_personal_name(column_name) as
regexp_full_match(
    lower(regexp_replace(regexp_replace(trim(column_name), '([a-z])([A-Z])', '\1_\2', 'g'), '[\s_-]+', '_', 'g')),
    '(.*_)?(login|user_?name|nick_?name|screen_name|e_?mail)(_.*)?|.+ed_by'
    || '|(observer|reviewer|label+er|author|creator|participant|contributor|person|student|coder)(_?(name|id))?'
);

-- Each drop setting in `filters` that matches none of `filter_cells` (position, cell, n_occurrences).
-- The campaign does not ask to publish the column's values, so any that could be a name or free text is only
-- counted: a value that occurs once, is in a column about people, or is neither a few words nor a short number.
create macro summarize_unmatched_drops(filter_cells, filters) as table
    with classified_cells as (
        select
            position,
            filters[position].name as column_name,
            filters[position].spellings as listed_values,
            coalesce(normalize_cell(cell), '') as normalized_cell,
            n_occurrences,
            is_listed(cell, filters[position].spellings) as is_matched,
            lower(normalized_cell) in ('', '0', '1', 'true', 'false') or (
                n_occurrences > 1
                and regexp_full_match(normalized_cell, '\pL{1,20}( \p{Ll}{1,20}){0,2}|-?\d{1,4}(\.\d{1,4})?')
                and not is_personal_name(column_name) and not regexp_matches(lower(column_name), 'expert|user|name|who')
            ) as is_displayable
        from query_table(filter_cells)
        where not filters[position].is_keep
    )

    select
        column_name as name,
        listed_values as spellings,
        coalesce(
            list(normalized_cell order by n_occurrences desc, normalized_cell asc) filter (where is_displayable)[:8], []
        ) as displayable_values,
        count(*) as n_values
    from classified_cells
    group by position, column_name, listed_values
    having not bool_or(is_matched);
