-- The human baselines, from a CTE named screening that holds other votes than the table does.
-- Each step between the two becomes a CTE that shadows its table. The list comes from the steps' own `from` clauses,
-- so none can be missed: under consensus_target, other votes also give other targets.
-- A file that includes this one may list, in fixed_tables, the steps that are to stay as they are.
with
{% for step in list_dependent_steps("screening", "baselines", fixed_tables | default([])) %}
{{ step.name }} as (
    {% include step.file %}
),
{% endfor %}

totals as (
    select
        count(*) as n_subjects,
        sum(n_votes)::bigint as n_votes,
        (select sum(choice_counts.n_votes) from choice_counts) as n_retained_votes
    from subject_scores
)

select
    baselines.baseline,
    baselines.score,
    totals.*
from baselines
cross join totals
where baselines.baseline != 'permutation_reference'
