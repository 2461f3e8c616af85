-- One row per human baseline: what it would be without the votes that were cast before launch.
-- There is no row if no retained vote is early, or if all are, as in a project that was never launched.
-- With `repeats = "first"`, the first votes are chosen again: a volunteer's first live vote may have been a repeat.
{% if votes.task and not votes.live_only %}
with early_counts as (
    select count(*) as n_early_votes
    from screening
    semi join early_votes on screening.vote_id = early_votes.vote_id and screening.outcome = 'retained'
),

screened as (
    select screening.* replace (if(screening.outcome = 'repeat', 'retained', screening.outcome)::outcome as outcome)
    from screening
    anti join early_votes on screening.vote_id = early_votes.vote_id
    where (select early_counts.n_early_votes > 0 from early_counts)
),

screening as (
    {% include "method/_repeat_rule.sql" %}
)

select
    effect.* exclude (n_retained_votes),
    early_counts.n_early_votes
from (
    {% include "reporting/_rule_effect.sql" %}
) as effect
cross join early_counts
order by effect.baseline
{% else %}
select
    null::varchar as baseline,
    null::double as score,
    null::bigint as n_subjects,
    null::bigint as n_votes,
    null::double as change,
    null::boolean as is_large,
    null::bigint as n_early_votes
where false
{% endif %}
