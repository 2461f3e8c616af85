-- Resolves each spelling in the CTE `cells` to a choice, using the names in the CTE `known_labels`.
-- Excluded labels are removed from a set, unless that would leave it empty.
with input_spellings as (
    select
        spelling as cell,
        unnest(parse_spellings(spelling)) as spelling
    from (select distinct cells.spelling from cells) as distinct_cells
),

parts as (
    select
        input_spellings.cell,
        resolved_labels.label,
        resolved_labels.n_labels = 1 as is_known,
        resolved_labels.label in (select spellings.label from spellings where spellings.used_as = 'exclusion')
        as is_excluded
    from input_spellings
    inner join resolve_labels('input_spellings', 'known_labels') as resolved_labels
        on input_spellings.spelling = resolved_labels.spelling
    where resolved_labels.label is not null
)

select
    cell as spelling,
    join_labels(coalesce(list(label) filter (where not is_excluded), list(label))) as choice,
    bool_or(is_known) as has_known_label,
    bool_and(is_known) as is_all_known,
    bool_and(is_excluded) as is_excluded
from parts
group by cell
