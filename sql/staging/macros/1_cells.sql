-- Trim a cell and normalize it to NFC. An empty cell becomes null.
-- The leading apostrophe that escapes a formula such as =1+1 in a spreadsheet is removed.
create macro normalize_cell(cell) as
nullif(regexp_replace(
    nfc_normalize(cell), '^[\s\pZ\x{feff}]+|[\s\pZ\x{200b}]+$|^''([-=+@])', '\1', 'g'
), '');

-- 3.0 is 3, and so is 3,0. But 12.10 is not 12.1, and 007 is not 7.
create macro strip_zero_decimals(cell) as regexp_replace(cell, '^(-?\d+)[.,]00?$', '\1');

-- Normalize an id. The first branch is only a fast path: it skips two regular expressions for clean ids.
create macro normalize_id(cell) as
case
    when
        cell >= '0' and right(cell, 1) > ' ' and strlen(cell) = length(cell)
        and not contains(cell, '.') and not contains(cell, ',') and not contains(cell, '+')
        then cell
    -- R writes 100000 as 1e+05, with a lower-case e, and only if that is both exact and shorter.
    when
        regexp_full_match(cell, '[1-9](\.\d{1,3})?e\+(0\d|1[0-4])')
        and strlen(cell) <= try_cast(cell[-2:] as integer)
        then cell::double::bigint::varchar
    else strip_zero_decimals(normalize_cell(cell))
end;

-- Format a Parquet cell as text. A list becomes JSON, a floating-point NaN becomes null, and a decimal loses
-- the trailing zeros that come from its column's scale: 1.000 is 1.
create macro format_typed_cell(cell) as
case
    when ends_with(typeof(cell), ']') then to_json(cell)::varchar
    when typeof(cell) in ('FLOAT', 'DOUBLE') then nullif(nullif(cell::varchar, 'nan'), '-nan')
    when starts_with(typeof(cell), 'DECIMAL') then regexp_replace(cell::varchar, '\.0+$|(\.\d*[1-9])0+$', '\1')
    else cell::varchar
end;

-- Whether `cell` is a missing-value marker of R, pandas, a spreadsheet or a database. None, N/A and na can be labels.
create macro is_missing_value(cell) as cell in ('NA', 'NaN', 'nan', 'null', 'NULL', '<NA>', '#N/A');

-- Whether `cell` names a cluster. "(blank)" is the subgroup of the subjects that have none.
create macro is_cluster_name(cell) as not is_missing_value(cell) and cell not in ('N/A', '(blank)');

-- Whether a spreadsheet rounded a long `id` to scientific notation, such as 1.23E+07.
create macro is_rounded(id) as
contains(id, '+') and regexp_matches(id, '^\d([.,]\d+)?[eE]\+\d+$');

-- Whether `cell` is a missing-value marker of R, pandas or a spreadsheet, ignoring letter case.
create macro is_placeholder(cell) as lower(cell) in ('na', 'n/a', '#n/a', 'nan', 'null', '?');

create macro is_true(cell) as coalesce(lower(trim(cell)) in ('true', 't', 'yes', '1', '1.0'), false);

-- 12.10 is [12, 10], which sorts above [12, 9].
create macro parse_version(cell) as
case when regexp_full_match(cell, '\d{1,9}\.\d{1,9}') then string_split(cell, '.')::integer[] end;

-- Split the cells of a role that may have several columns; see _files.jinja.
create macro split_cells(joined_cells) as string_split(coalesce(joined_cells, ''), chr(0));

-- A subject's id: one cell, or several joined with "|".
create macro build_subject_id(joined_cells) as
case
    when not contains(joined_cells, chr(0)) then normalize_id(joined_cells)
    else nullif(
        array_to_string(list_transform(
            split_cells(joined_cells), lambda part: coalesce(replace(normalize_id(part), '|', '||'), '')
        ), '|'),
        repeat('|', len(split_cells(joined_cells)) - 1)
    )
end;

create macro is_empty_row(subject_id, answer, vote_id, non_numeric_id) as
case
    when subject_id is null
    and vote_id is null then coalesce(normalize_cell(answer), normalize_cell(non_numeric_id)) is null
    else false
end;

-- Hash a login, so that exclude_volunteers can match it. The hash reveals nothing without `salt`.
create macro hash_login(normalized_login, salt) as md5_number(concat(salt, normalized_login));

-- Whether `cell` is a JSON list without 100 consecutive opening brackets.
create macro is_json_list(cell) as
coalesce(
    json_valid(cell)
    and starts_with(ltrim(cell), '[')
    and (strlen(cell) < 200 or not regexp_matches(cell, '(?:[\[{][^\[\]{}]*){100}')),
    false
);

-- A subject's images, in order. Each cell is one image, a JSON list, or Zooniverse's {"0": "...", "1": "..."}.
create macro parse_images(joined_cells) as
list_filter(flatten(list_transform(split_cells(joined_cells), lambda cell: case
    when is_json_list(cell) then json_extract_string(cell, '$[*]')
    when starts_with(cell, '{') and json_valid(cell)
        then list_transform(
            list_sort(list_transform(json_keys(cell), lambda image_index: try_cast(image_index as integer))),
            lambda image_index: json_extract_string(cell, '/' || image_index)
        )
    else [normalize_cell(cell)]
end)), lambda image: image is not null);

-- The JSON list in `normalized_cell`, or null if it holds none.
create macro parse_list(normalized_cell) as
case
    when lower(normalized_cell) = '[nan]' then '[]'  -- pandas's list of one missing value
    when is_json_list(normalized_cell) then normalized_cell
    -- Label Studio writes {"choices": ["A", "B"]}.
    when is_json_list('[' || normalized_cell || ']') then json_extract(('[' || normalized_cell || ']'), '$[0].choices')
    -- pandas writes ['A', 'B'] and {'choices': ['A']}, and NumPy writes ['A' 'B'].
    when regexp_full_match(normalized_cell, '(\{''choices'': )?\[[''"].*[''"]\]\}?')
        then to_json(try_cast(replace(regexp_extract(normalized_cell, '\[.*\]'), ''' ''', ''', ''') as varchar[]))
end::json;
