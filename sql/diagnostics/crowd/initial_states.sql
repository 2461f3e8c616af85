-- One row per distribution and number a of target votes drawn, with the other choices that could draw as many.
-- Only those contenders need a recursion step each. The rest are pooled, since they cannot tie.
with limits as (select max(k) as last_k from crowd_sizes),

start_states as (
    select
        distributions.distribution,
        distributions.n_votes,
        distributions.n_target,
        drawn.k as a,
        list_filter(distributions.other_counts, lambda n: n >= drawn.k and 2 * drawn.k <= limits.last_k) as contenders,
        (distributions.n_votes - distributions.n_target - coalesce(list_sum(contenders), 0))::bigint as n_pooled
    from vote_distributions as distributions
    cross join limits
    inner join crowd_sizes as drawn on drawn.k between 1 and distributions.n_target
)

select
    *,
    dense_rank() over (order by a, contenders) as subproblem
from start_states
