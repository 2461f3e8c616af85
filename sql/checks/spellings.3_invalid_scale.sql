-- One row per scale that contains no target, contains no vote, or has a duplicate label.
{% if scorer.scale %}
select
    'campaign' as file,
    null as cell,
    'no ' || spellings.used_as || ' is on the scale, so none would be near another. They are: '
    || array_to_string(list_sort(list(distinct spellings.label))[:12], ', ')
    || '. Under [scorer], write the scale with those labels' as problem
from spellings
cross join parameters
where spellings.used_as != 'exclusion'
group by spellings.used_as
having not bool_or(list_contains(parameters.scale, spellings.label))
union all
select
    'campaign' as file,
    null as cell,
    'the scale has ' || quote_value(label) || ' twice, or with surrounding whitespace.'
    || ' Under [scorer], list each label once' as problem
from (select unnest(scale) as label from parameters) as scale_labels
where label not in (select vocabulary.label from vocabulary)
{% endif %}
