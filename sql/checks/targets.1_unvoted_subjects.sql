-- One row per listed subject that has too few votes to score, or one row if no subject is left.
with outcomes as (
    select
        outcome,
        sum(n_rows) as n_rows
    from outcome_counts
    group by outcome
)

select
    'targets' as file,
    listed_subjects.subject_id as cell,
    'subject ' || listed_subjects.subject_id || ' is left with '
    || if(parameters.has_targets, 'no vote', 'fewer than two votes by different volunteers')
    || '. Check its id, or set [targets] unvoted = "drop" to exclude such subjects from every score' as problem
from listed_subjects
left join leading_choices on listed_subjects.subject_id = leading_choices.subject_id
left join targets as scored on listed_subjects.subject_id = scored.subject_id
cross join parameters
where
    parameters.needs_votes
    -- consensus_target drops the subjects that lack agreement by design.
    and if(parameters.has_targets, leading_choices.subject_id, scored.subject_id) is null
    and exists (select 1 from targets)
union all
select
    'votes' as file,
    null as cell,
    'no subject is left with enough votes to score. The cohort''s rows are: '
    || coalesce(string_agg(n_rows || ' ' || outcome, ', ' order by outcome), 'none')
    || '. Check the subject ids and the campaign''s settings' as problem
from outcomes
having not exists (select 1 from targets)
