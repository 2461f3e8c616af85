-- Normalize a label for display: remove the Markdown image that a question's answer may start with.
create macro normalize_label(cell) as
strip_zero_decimals(regexp_replace(normalize_cell(cell), '^(?:!\[[^\]]*\]\([^)]*\)[\s\pZ]*)+([^!\s\pZ])', '\1'));

-- Convert full-width characters to ASCII: an East Asian keyboard types A as Ａ. ASCII text skips the slow translate.
create macro normalize_width(cell) as
list_transform([cell], lambda cell_text: if(strlen(cell_text) = length(cell_text), cell_text, translate(
    cell_text,
    '！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～',
    '!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~'
)))[1];

-- Normalize a label, and replace each sequence of spaces and underscores with one space.
create macro normalize_spacing(cell) as regexp_replace(normalize_label(normalize_width(cell)), '[_\s\pZ]+', ' ', 'g');

-- Spellings with the same key are one label. The key ignores case, width, and spaces versus underscores.
-- Other punctuation is significant: A+ is not A-, and 1.5 is not 15.
create macro build_spelling_key(cell) as lower(normalize_spacing(cell));

-- Strip the emphasis, backticks, quotes or one-item list that enclose all of `delimited_text`.
-- A rating of *** encloses nothing, and is unchanged. Each '' in the list is one iteration, which strips one layer.
create macro strip_delimiters(delimited_text) as
list_reduce([delimited_text, '', '', '', ''], lambda stripped_text, _: regexp_replace(  -- noqa: PRS
    stripped_text,
    '^(?:\*(.*[^*].*)\*|_(.+)_|`(.+)`|"(.+)"|''(.+)''|“(.+)”|‘(.+)’|\[("[^"]+")\]|\[(''[^'']+'')\])$',
    '\1\2\3\4\5\6\7\8\9'
));

create macro strip_images(cell) as
coalesce(normalize_cell(regexp_replace(cell, '!\[[^\]]*\]\((?:[^()]|\([^()]*\))*\)', ' ', 'g')), cell);

-- Strip Markdown images, enclosing delimiters and one final full stop: **Blip**. is Blip.
create macro strip_markup(cell) as
strip_delimiters(regexp_replace(strip_delimiters(strip_images(cell)), '([^.])\.$', '\1'));

-- A fallback key, used if no label has the same spelling_key.
create macro build_loose_key(cell) as build_spelling_key(strip_markup(cell));

-- Whether `spelling` can be matched case-insensitively. North is north, but the genotypes AA, Aa and aa differ
-- only in case. So it must have three distinct letters, and be in lower, upper or title case.
create macro is_plain_word(spelling) as
list_unique(regexp_extract_all(lower(spelling), '\pL')) >= 3
and (spelling = upper(spelling) or not regexp_matches(spelling, '\pL\p{Lu}'));

-- Resolve each cell of `group_cells` (cell, spelling) to the name of its subgroup or stratum.
-- Spellings that differ in case are merged only if all of them satisfy is_plain_word.
create macro resolve_groups(group_cells) as table
    with keyed_cells as (
        select
            cell,
            lower(spelling) as lowercase_spelling,
            if(bool_and(is_plain_word(spelling)) over (partition by lowercase_spelling), lowercase_spelling, spelling)
            as group_key
        from query_table(group_cells)
    )

    select
        cell,
        min(normalize_label(cell)) over (partition by group_key) as group_name
    from keyed_cells;

-- The id that Zooniverse gives a survey choice: Power Line (60 Hz) is POWERLINE60HZ.
create macro build_platform_id(label) as nullif(upper(regexp_replace(label, '\W', '', 'g')), '');

-- Resolve the spellings of votes, targets, exclusions and models' answers to labels.
-- Each spelling in `spelling_table` gets the closest label in `label_table` (see vocabulary.sql).
-- A spelling with no match is its own label. n_labels above 1 means that the spelling is ambiguous.
create macro resolve_labels(spelling_table, label_table) as table
    with spelling_keys as materialized (
        select
            spelling,
            normalize_cell(spelling) as exact_spelling,
            normalize_label(spelling) as display_spelling,
            build_spelling_key(spelling) as strict_key,
            build_loose_key(spelling) as loose_key,
            if(regexp_matches(loose_key, '[a-z]\W+\w|\w\W+[a-z]'), build_platform_id(loose_key), null)
            as derived_platform_id
        from (select distinct spelling from query_table(spelling_table)) as distinct_spellings
    ),

    label_names as (select * from query_table(label_table)),

    matches as (
        select
            spelling_keys.spelling,
            label_names.label,
            case
                when label_names.is_platform_id then 4  -- the id of a label
                when spelling_keys.exact_spelling = label_names.spelling then 1  -- as declared
                when spelling_keys.display_spelling = label_names.spelling then 2  -- ignoring a leading image or .0
                else 3  -- ignoring case and underscores
            end as distance
        from spelling_keys
        inner join label_names on spelling_keys.strict_key = label_names.spelling_key
        union all
        select
            spelling_keys.spelling,
            label_names.label,
            5 as distance  -- ignoring images and punctuation
        from spelling_keys
        inner join label_names on spelling_keys.loose_key = build_loose_key(label_names.spelling)
        union all
        select
            spelling_keys.spelling,
            label_names.label,
            6 as distance  -- if only the id KOIFISH is known, the text Koi Fish matches it too
        from spelling_keys
        inner join label_names on spelling_keys.derived_platform_id = label_names.spelling and label_names.is_id_only
    ),

    closest_matches as (
        select
            spelling,
            list_sort(list_distinct(list(label))) as labels
        from matches
        group by spelling, distance
        qualify distance = min(distance) over (partition by spelling)
    )

    select
        spelling_keys.spelling,
        case
            when len(closest_matches.labels) = 1 then closest_matches.labels[1]
            -- Among the spellings with this loose key, prefer one without markup.
            else arg_min(
                spelling_keys.display_spelling,
                row(spelling_keys.strict_key != spelling_keys.loose_key, spelling_keys.display_spelling)
            ) over (partition by spelling_keys.loose_key)
        end as label,
        coalesce(len(closest_matches.labels), 0) as n_labels
    from spelling_keys
    left join closest_matches on spelling_keys.spelling = closest_matches.spelling;
