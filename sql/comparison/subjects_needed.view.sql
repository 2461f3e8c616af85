-- One row per run and true difference from the average volunteer, of 2, 5 or 10 points: about how many
-- subjects would detect it with 80% power. It is null if only more volunteers would.
with requested_differences as (
    select * from baseline_differences
    where versus = 'average_volunteer'
),

sizes as (
    {% include "comparison/_cohort_sizes.sql" %}
)

select
    run,
    difference,
    n_subjects
from sizes
order by run, difference
