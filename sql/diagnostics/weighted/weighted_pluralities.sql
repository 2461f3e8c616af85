-- One row per subject: its leading choices under volunteer_weights, and their expected score.
-- This is a diagnostic, and never a baseline. A tie of t scores 1/t, as in subject_pluralities.
with totals as (
    select
        scored_votes.subject_id,
        scored_votes.choice,
        sum(coalesce(volunteer_weights.weight, 1)) as weight,
        max(scored_votes.score) as score
    from scored_votes
    left join volunteer_weights on scored_votes.volunteer is not distinct from volunteer_weights.volunteer
    where (select parameters.has_independent_targets from parameters)
    group by scored_votes.subject_id, scored_votes.choice
),

leaders as (
    select * from totals
    qualify weight = max(weight) over (partition by subject_id)
)

select
    subject_id,
    list_sort(list(choice)) as choices,
    sum(score) / count(*) as score
from leaders
group by subject_id
order by subject_id
