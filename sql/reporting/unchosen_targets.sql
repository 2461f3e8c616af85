-- One row per target label that no scored vote chose, on any subject. It may be mistyped.
with labels as (
    select
        unnest(split_labels(target)) as target,
        n_subjects
    from target_frequencies
)

select
    target,
    sum(n_subjects)::bigint as n_subjects
from labels
where target not in (select scored_choices.choice from scored_choices)
group by target
order by n_subjects desc, target asc
