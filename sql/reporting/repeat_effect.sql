-- One row per human baseline: what it would be with `repeats = "first"`. Its score is null if no subject would be left.
-- There is no row if nobody repeats, or if nothing says which vote came first.
with screened as not materialized (
    select * from screening
    where
        {% if derives_targets %}
        -- The summary counts repeats on scored subjects only, but here repeats can be what keeps a subject unscored.
        exists (
            select 1 from screening as retained
            where retained.outcome = 'retained' and retained.volunteer is not null
            group by retained.subject_no, retained.volunteer
            having count(*) > 1
        )
        {% else %}
        (select summary.n_repeat_votes > 0 from summary)
        {% endif %}
),

screening as (
    {% include "method/_first_votes.sql" %}
),

retained_counts as (
    select sum(n_rows) as n_votes from outcome_counts
    where outcome = 'retained'
)

select
    effect.* exclude (n_retained_votes),
    (retained_counts.n_votes - effect.n_retained_votes)::bigint as n_repeats
from (
    {% include "reporting/_rule_effect.sql" %}
) as effect
cross join retained_counts
where n_repeats > 0
order by effect.baseline
