-- One row per answer_id in raw_votes. Answers on other subjects affect no spelling or check.
-- A cell such as NA or [0, 10] is a literal choice if it is a target, an exclusion or a declared label.
with classes as (
    select unnest(parse_spellings(spelling)) as spelling
    from (select distinct raw_targets.spelling from raw_targets where raw_targets.passes_filters) as cells
    union
    select
        unnest(flatten(list_transform(labels, lambda label_entry: label_entry.spellings || [label_entry.label])))
        as spelling
    from parameters
),

known_spellings as (
    select normalize_cell(spelling) as known_spelling from classes
    union
    select normalize_cell(unnest(exclusions)) as known_spelling from parameters
),

-- With the target Na, the cell NA resolves to that label only if no vote is spelled Na.
unused_spellings as (
    select build_spelling_key(known_spelling) as unused_key from known_spellings
    where known_spelling not in (select raw_answers.answer from raw_answers where raw_answers.answer is not null)
),

answers as (
    select
        *,
        is_interpreted and (
            normalize_cell(answer) in (select known_spellings.known_spelling from known_spellings)
            or build_spelling_key(answer) in (select unused_spellings.unused_key from unused_spellings)
            -- If one class is [0, 10], then [20, 30] is a wrong vote. Dropping it would raise the score.
            or (n_choices > 1 and exists (
                select 1 from classes where regexp_full_match(trim(classes.spelling), '\[[-\d"''].*,.*\]')
            ))
        ) is true as is_literal
    from raw_answers
    where answer_id in (select raw_votes.answer_id from raw_votes)
)

select
    * replace (
        if(is_literal, answer, spelling) as spelling,
        if(is_literal, 1, n_choices) as n_choices,
        if(is_literal, true, is_readable) as is_readable,
        {% if takes_sets %}
        case when is_literal then [answer] when is_list then spellings else parse_spellings(spelling) end as spellings
        {% else %}
        [if(is_literal, answer, spelling)] as spellings
        {% endif %}
    )
from answers
