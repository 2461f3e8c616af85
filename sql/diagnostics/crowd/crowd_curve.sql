-- One row per crowd size k: the expected plurality score of k of a subject's retained votes,
-- drawn without replacement, averaged over all subjects. A subject with fewer uses them all.
-- It starts at the average volunteer, ends at the plurality, and can fall as well as rise.
--
-- Exact, by counting draws: see vote_distributions, initial_states and draw_counts, in that order.
-- With votes A, A, B and target A, k = 2 draws AA (score 1) once and AB (1/2) twice: 2/3.
with subproblem_results as (
    select
        subproblem,
        list({ 'n_used': n_used, 'total_score': total_score }) as partial_draws
    from draw_counts
    group by subproblem
),

-- n_combinations[k + 1] is n choose k. Lists keep the joins below to one row for each initial state.
binomial_rows as (
    select
        n,
        list(n_combinations order by k) as n_combinations
    from crowd_binomials
    group by n
),

partial_draws as (
    select
        start_states.distribution,
        target_binomials.n_combinations[start_states.a + 1] as n_target_combinations,
        pool_binomials.n_combinations as pool_combinations,
        total_binomials.n_combinations as total_combinations,
        unnest(subproblem_results.partial_draws, max_depth := 2)  -- noqa: AL03
    from initial_states as start_states
    inner join subproblem_results on start_states.subproblem = subproblem_results.subproblem
    inner join binomial_rows as target_binomials on start_states.n_target = target_binomials.n
    inner join binomial_rows as pool_binomials on start_states.n_pooled = pool_binomials.n
    inner join binomial_rows as total_binomials on start_states.n_votes = total_binomials.n
),

-- The pool fills each draw up to k votes.
distribution_scores as (
    select
        distribution,
        k,
        sum_exactly(
            n_target_combinations * total_score * pool_combinations[k - n_used + 1] / total_combinations[k + 1]
        ) as score
    from (
        select
            *,
            unnest(range(n_used, least(n_used + len(pool_combinations), len(total_combinations)))) as k
        from partial_draws
    ) as draws
    group by distribution, k
)

select
    crowd.k::integer as k,
    sum(
        distributions.n_subjects * coalesce(distribution_scores.score, 0)
        order by distributions.n_subjects * distribution_scores.score
    ) / sum(distributions.n_subjects) as score
from vote_distributions as distributions
inner join crowd_sizes as crowd on crowd.k > 0
left join distribution_scores
    on
        distributions.distribution = distribution_scores.distribution
        and least(crowd.k, distributions.n_votes) = distribution_scores.k
group by crowd.k
order by crowd.k
