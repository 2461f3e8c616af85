-- One row per label, with the number of scored votes that have it, on all subjects together.
with choices as (
    select
        choice,
        sum(n_votes) as n_votes
    from choice_scores
    group by choice
),

labels as (
    select
        unnest(split_labels(choice)) as choice,
        n_votes
    from choices
)

select
    choice,
    sum(n_votes)::bigint as n_votes
from labels
group by choice
