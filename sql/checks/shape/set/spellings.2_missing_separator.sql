-- One row per label that looks like a set typed in one cell. An export's choices are exempt.
-- A semicolon or a vertical bar is sufficient. Other separators also occur within labels, so one of the parts
-- must be a label itself, or another label must have the same parts in another order.
with labels as (
    select label from spellings
    except
    select label from vocabulary
    where is_declared
    except
    select label from spellings
    where used_as = 'vote' and (select parameters.is_export from parameters)
),

separators as (select unnest([';', ',', '|', '+', '/']) as separator_text),

split_candidates as (
    select
        labels.label,
        separators.separator_text,
        list_sort(list_transform(
            string_split(labels.label, separators.separator_text), lambda part: build_spelling_key(part)
        )) as parts
    from labels
    inner join separators on contains(labels.label, separators.separator_text)
),

known_labels as (
    select list(build_spelling_key(label)) as label_keys
    from (
        select spellings.label from spellings
        union
        select vocabulary.label from vocabulary
    ) as all_labels
)

select
    'campaign' as file,
    null as cell,
    quote_value(split_candidates.label)
    || ' would be one label, and looks like a set. Under [scorer], set separator = '
    || quote_value(split_candidates.separator_text) || ', or declare it under [labels]' as problem
from split_candidates
cross join known_labels
-- A+ has an empty part.
where not list_contains(list_transform(split_candidates.parts, lambda part: part is null), true)
qualify
    split_candidates.separator_text in (';', '|') or list_has_any(split_candidates.parts, known_labels.label_keys)
    or count(*) over (partition by split_candidates.parts) > 1
