-- Extract the text from a list of content blocks, as models' APIs return them, omitting thought blocks.
-- Any other cell is already text.
create macro extract_text(cell) as
case
    when
        starts_with(cell, '[{') and is_json_list(cell)
        and list_has_any(flatten(json_keys(cell, '$[*]')), ['text', 'type'])
        then array_to_string(list_transform(
            json_extract(cell, '$[*]'),
            lambda part: if(is_true(json_extract_string(part, '$.thought')), null, json_extract_string(part, '$.text'))
        ), '')
    else nullif(cell, '[]')
end;

-- The item of `choices` that `letter` indexes: A to Z, then 1 for the 27th. Null if `letter` is not such an index.
create macro get_choice_by_letter(letter, choices) as
json_extract_string(choices, '$[*]')[case
    when regexp_full_match(normalize_cell(letter), '[A-Za-z]') then ascii(upper(normalize_cell(letter))) - 64
    when regexp_full_match(normalize_cell(letter), '[1-9]\d{0,3}') then normalize_cell(letter)::integer + 26
end];

-- Resolve an answer of one or more letters to `choices`: "A, C" becomes a list of two choices.
create macro resolve_letters(answer_text, choices) as
case
    when regexp_full_match(answer_text, '[A-Z](, ?[A-Z])+')
        then to_json(list_transform(
            string_split(answer_text, ','), lambda letter: get_choice_by_letter(letter, choices)
        ))::varchar
    else coalesce(get_choice_by_letter(answer_text, choices), answer_text)
end;
