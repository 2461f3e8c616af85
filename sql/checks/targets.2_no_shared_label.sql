-- One row per campaign in which no vote is any target: the two files must name the classes differently.
with voted as (
    select list(choice order by n_rows desc, choice asc) as labels
    from outcome_counts
    where outcome = 'retained'
),

expected as (select list_sort(list(distinct target)) as labels from targets where target is not null)

select
    'targets' as file,
    null as cell,
    'no vote matches any target, so every volunteer would score 0. The votes are: '
    || array_to_string(voted.labels[:12], ', ') || '; the targets are: ' || array_to_string(expected.labels[:12], ', ')
    || '. Check that this is the right task or column, then list each target under [labels] with the'
    || ' corresponding vote, as in ' || quote_value(expected.labels[1]) || ' = ["..."]' as problem
from voted
cross join expected
cross join parameters
where
    parameters.needs_shared_label and len(expected.labels) > 0
    and not list_has_any(
        flatten(list_transform(voted.labels, lambda label_set: split_labels(label_set))),
        flatten(list_transform(expected.labels, lambda label_set: split_labels(label_set))) || parameters.scale
    )
