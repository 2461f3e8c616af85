-- One row per subproblem and number of votes used, with the target's total score over those draws.
-- A subproblem is a number a of target votes, and the contenders: the other choices that could draw as many.
-- The recursion adds one contender at a time, none with more than a votes drawn. Its state is the votes used and
-- the contenders tied with the target, with the number of combinations. A draw with t of those scores 1 / (1 + t).
with recursive
subproblems as (select distinct subproblem, a, contenders from initial_states),

transitions as materialized (
    select
        contender_rows.subproblem,
        contender_rows.n_remaining,
        binomials.k as n_drawn,
        (binomials.k = contender_rows.a)::integer as n_tied,
        binomials.n_combinations
    from (
        select
            subproblem,
            a,
            unnest(contenders) as n,
            generate_subscripts(contenders, 1) as n_remaining
        from subproblems
    ) as contender_rows
    inner join crowd_binomials as binomials on contender_rows.n = binomials.n and contender_rows.a >= binomials.k
),

states (subproblem, n_remaining, n_used, n_tied, n_combinations) as (
    select
        subproblem,
        len(contenders),
        a,
        0,
        1::double
    from subproblems
    union all
    select
        states.subproblem,
        states.n_remaining - 1,
        states.n_used + transitions.n_drawn,
        states.n_tied + transitions.n_tied,
        -- Sorting makes the sum deterministic.
        list_sum(list_sort(list(states.n_combinations * transitions.n_combinations)))
    from states
    inner join transitions
        on states.subproblem = transitions.subproblem and states.n_remaining = transitions.n_remaining
    where states.n_used + transitions.n_drawn <= (select max(crowd_sizes.k) from crowd_sizes)
    group by all
)

select
    subproblem,
    n_used,
    list_sum(list_sort(list(n_combinations / (1 + n_tied)))) as total_score
from states
where n_remaining = 0
group by subproblem, n_used
