-- One row per name that a model's answer may use: the vocabulary, and any other choice that volunteers made.
select * from vocabulary
union all by name
select distinct
    label,
    label as spelling,
    build_spelling_key(label) as spelling_key,
    is_survey and label = build_platform_id(label) as is_id_only
from spellings
where used_as = 'vote' and label not in (select vocabulary.label from vocabulary)
