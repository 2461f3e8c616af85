-- One row per cohort subject and outcome, with how its rows split among choices.
-- A subject with a target also has the outcome 'right', with the number of its votes that score.
-- A frozen campaign must have the same tallies as its pool, or it is not written.
with tallies as (
    select
        subject_id,
        'retained' as outcome,
        list_sort(list(n_votes)) as split
    from choice_counts
    group by subject_id
    union all
    select
        subject_id,
        outcome,
        [count(*)] as split
    from screened_votes
    where outcome != 'retained'
    group by subject_id, outcome
    union all
    select
        choice_scores.subject_id,
        'right' as outcome,
        [sum(if(choice_scores.score > 0, choice_scores.n_votes, 0))::bigint] as split
    from choice_scores
    semi join targets on choice_scores.subject_id = targets.subject_id and targets.target is not null
    group by choice_scores.subject_id
)

select * from tallies
-- Freezing asks for the subjects that it drew.
where
    getvariable('tallied_subjects') is null
    or subject_id in (select unnest(getvariable('tallied_subjects')::json::varchar[]))
order by subject_id, outcome
