-- One row per human baseline, if votes for an excluded choice stayed and scored 0, as a model's answer of one does.
-- Such a choice competes for the plurality. The subjects and targets stay those on which the models are scored.
-- The votes A, A, excluded, excluded on the target A give 1/2 for both baselines, in place of 1.
-- There is no row if no vote on those subjects is excluded, or under leave_one_out.
{% if votes.exclude and has_targets %}
{% set fixed_tables = ["targets"] %}
with screened as (
    select
        screening.* replace (
            if(screening.outcome in ('excluded', 'repeat'), 'retained', screening.outcome)::outcome as outcome
        )
    from screening
    where exists (
        select 1 from screened_votes
        semi join targets on screened_votes.subject_id = targets.subject_id and screened_votes.outcome = 'excluded'
    )
),

screening as (
    {% include "method/_repeat_rule.sql" %}
),

-- No label starts with a space, so these names score 0 under every scorer, even if the choice is on a scale.
renamed_choices as (
    select * replace (if(is_excluded, ' excluded ' || choice_no, choice) as choice) from choice_numbers
),

choice_numbers as (select * from renamed_choices)

select * exclude (n_retained_votes) from (
    {% include "method/_recomputed_baselines.sql" %}
) as recomputed
where score is not null
order by baseline
{% else %}
select
    null::varchar as baseline,
    null::double as score,
    null::bigint as n_subjects,
    null::bigint as n_votes
where false
{% endif %}
