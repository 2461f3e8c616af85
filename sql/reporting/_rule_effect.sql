-- How far each human baseline moves under another rule, whose votes are in a CTE named screening.
-- The score is null if no subject would be left. There is no row if no vote would be.
with current_baselines as (
    select * from baselines
    where score is not null
),

recomputed as (
    {% include "method/_recomputed_baselines.sql" %}
)

select
    recomputed.*,
    recomputed.score - current_baselines.score as change,
    -- Exactly one point, as when one subject in 100 changes, is not over the limit.
    coalesce(abs(change) > 0.01 + 1e-9, true) as is_large
from recomputed
inner join current_baselines on recomputed.baseline = current_baselines.baseline
where recomputed.n_retained_votes > 0
