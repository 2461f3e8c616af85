-- Convert `label` to lower case, and strip its whitespace and punctuation.
create macro strip_punctuation(label) as regexp_replace(lower(label), '[[:punct:][:space:]]', '', 'g');

-- The words of `free_text` in lower case, each between spaces, so that one text contains another only as whole words.
-- A number such as 0.97 is one word.
create macro separate_words(free_text) as
' ' || trim(regexp_replace(lower(free_text), '(?:[^\pL\pN.]|\.(?:\s|$))+', ' ', 'g')) || ' ';

-- Whether two results of strip_punctuation look like one word mistyped, truncated, or without its vowels as in
-- survey ids from before 2017. Digits must be equal: 1080lines is similar to 1080line, but 8 is not similar to
-- 9.
create macro is_similar(first_text, second_text, min_length) as
greatest(length(first_text), length(second_text)) >= min_length
and regexp_matches(first_text, '\D')
and (
    (
        regexp_replace(first_text, '\D', '', 'g') = regexp_replace(second_text, '\D', '', 'g')
        and damerau_levenshtein(first_text, second_text) <= 1 + (length(first_text) >= 10)::integer
    )
    or (length(first_text) >= 6 and regexp_matches(first_text, '\D$') and starts_with(second_text, first_text))
    or regexp_replace(first_text, '[aeiouy]', '', 'g') = second_text
);

create macro quote_value(unquoted_text) as '"' || unquoted_text || '"';

-- Format `filters` as settings: keep.filter = ["strict"] and drop.split = ["train"].
create macro describe_filters(filters) as
array_to_string(list_transform(
    filters,
    lambda setting: if(setting.is_keep, 'keep.', 'drop.') || setting.name || ' = ' || to_json(setting.spellings)
), ' and ');

-- Each keep or drop value that matches no row, although a similar value occurs.
-- `filter_cells` has the section of campaign.toml, its filters, and the cells of their columns.
create macro find_near_misses(filter_cells) as table
    with cells as (
        select distinct
            section,
            unnest(filters) as setting,
            unnest(split_cells(filter_values)) as cell
        from query_table(filter_cells)
    ),

    listed as (
        select distinct
            section,
            setting,
            unnest(setting.spellings) as spelling
        from cells
    )

    select
        'campaign' as file,
        null as cell,
        'no ' || listed.setting.name || ' is ' || quote_value(listed.spelling) || ', but some are '
        || quote_value(min(cells.cell)) || '. Correct or remove that keep or drop value under ['
        || listed.section || ']' as problem
    from listed
    inner join cells on listed.setting = cells.setting
    where is_similar(strip_punctuation(listed.spelling), strip_punctuation(cells.cell), 3)
    group by listed.section, listed.setting, listed.spelling
    having not bool_or(build_spelling_key(listed.spelling) = build_spelling_key(cells.cell));

-- Each keep or drop value that matches cells which differ in case, and so may be different codes, as AA and aa are.
-- A setting that lists each of them is not ambiguous, nor is a boolean. `filter_cells` is as for find_near_misses.
create macro find_case_conflicts(filter_cells) as table
    with cells as (
        select distinct
            section,
            unnest(filters) as setting,
            normalize_spacing(unnest(split_cells(filter_values))) as spelling
        from query_table(filter_cells)
    )

    select
        'campaign' as file,
        null as cell,
        setting.name || ' has ' || string_agg(quote_value(spelling), ' and ' order by spelling)
        || ', and keep or drop under [' || section || '] cannot distinguish them. If they are equivalent, list each'
        || ' there. If not, use values that differ in more than letter case' as problem
    from cells
    where is_listed(spelling, setting.spellings) and len(list_matching_keys(lower(spelling))) = 1
    group by section, setting, lower(spelling)
    having
        count(*) > 1
        and not bool_and(is_plain_word(spelling))
        and not bool_and(
            spelling in list_transform(setting.spellings, lambda listed_value: normalize_spacing(listed_value))
        );

-- Whether `cell` is one of a file's column `names` (bound as JSON), ignoring case and separators.
create macro is_column_name(cell, names) as
list_contains(names::json::varchar[], regexp_replace(lower(trim(cell, ' "' || chr(65279))), '[\s_-]+', '_', 'g'));

create macro describe_header_row() as
'a header row occurs among the data rows, so two files were concatenated here, perhaps with different column orders.'
|| ' Use the separate files, or delete that row if the rows below it have the same column order and are not duplicates';

-- Each row of `given_rows` (file, subject_id, spelling) in which both cells are among the column `names`.
create macro find_header_rows(input_rows, names) as table
    with header_cells as (
        select
            list_filter(list(distinct spelling), lambda header_cell: is_column_name(header_cell, names))
            as column_names
        from query_table(input_rows)
    )

    select
        file,
        spelling as cell,
        describe_header_row() as problem
    from query_table(input_rows)
    -- The `case` short-circuits, so that DuckDB does not test the subject of every row.
    where case
        when spelling in (select unnest(header_cells.column_names) from header_cells)
            then is_column_name(string_split(subject_id, '|')[1], names)
    end;

create macro describe_personal_column(column_name) as
'the column ' || column_name || ' seems to identify people, and keep, drop, strata or a subgroup on it would publish'
|| ' the logins. Exclude volunteers with [votes] exclude_volunteers, and put an expert''s labels in a separate'
|| ' file. If the column does not identify people, list it in public_columns at the top of this file';
