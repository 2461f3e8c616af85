-- One row per spelling of a target that is an empty set.
select
    'targets' as file,
    spelling as cell,
    quote_value(spelling)
    || ' is a blank target. Give such subjects a label, such as "Nothing here", or delete their rows'
    as problem
from (select distinct raw_targets.spelling from raw_targets where raw_targets.passes_filters) as cells
where getvariable('needs_targets')::boolean and len(parse_spellings(spelling)) = 0
