-- One row per label among the votes that would be scored, most frequent first.
with labels as (
    select
        unnest(split_labels(choice)) as choice,
        n_rows
    from outcome_counts
    where outcome = 'retained'
)

select
    choice,
    sum(n_rows)::bigint as n_votes
from labels
group by choice
order by n_votes desc, choice asc
