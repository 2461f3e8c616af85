-- One row per spelling of a target, with the choice that it resolves to.
with parts as (
    select
        spelling as cell,
        unnest(parse_spellings(spelling)) as spelling
    from (select distinct raw_targets.spelling from raw_targets where raw_targets.passes_filters) as cells
)

select
    parts.cell as spelling,
    join_labels(list(spellings.label)) as label
from parts
inner join spellings on parts.spelling = spellings.spelling and spellings.used_as = 'target'
group by parts.cell
