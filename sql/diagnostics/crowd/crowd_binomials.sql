-- One row per n and k that the crowd curve needs, with the number of ways to draw k of n votes.
with counts as (
    select unnest([n_votes, n_target] || other_counts) as n from vote_distributions
    union
    select n_pooled as n from initial_states
)

select
    counts.n,
    drawn.k,
    round(list_product(list_transform(range(drawn.k), lambda i: (counts.n - i) / (i + 1)) || [1])) as n_combinations
from counts
inner join crowd_sizes as drawn on counts.n >= drawn.k
