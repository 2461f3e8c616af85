-- One row per human baseline, on the votes of logged-in volunteers.
with screened as (select * from screening),

screening as (
    select * from screened
    where not is_anonymous
)

select * exclude (n_retained_votes) from (
    {% include "method/_recomputed_baselines.sql" %}
) as recomputed
