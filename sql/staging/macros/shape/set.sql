-- The JSON list in a cell, which may also be a set or a tuple as Python prints them: {'A', 'B'} or ('A',).
create macro parse_set(cell) as
parse_list(regexp_replace(
    normalize_cell(cell), '^(?:frozenset\()?[{(]([''"][^:]*[''"]),?[})]\)?$|^(?:frozen)?set\(\)$', '[\1]'
));

-- The spellings in a cell, under a set scorer: the items of its list, or its parts between separators.
create macro parse_spellings(cell) as
list_filter(
    case
        when json_type(parse_set(cell)) = 'ARRAY' then json_extract_string(parse_set(cell), '$[*]')
        {% if scorer.separator %}
        else string_split(cell, {{ scorer.separator | literal }})
        {% else %}
        else [cell]
        {% endif %}
    end,
    lambda part: normalize_cell(part) is not null
);
