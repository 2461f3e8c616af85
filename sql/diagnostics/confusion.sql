-- One row per human baseline or run, target and choice: the confusion matrix.
-- Each subject weighs 1, shared among its votes, its tied choices or its epochs.
with weighted as (
    select
        'average_volunteer' as scorer,
        choice_counts.subject_id,
        choice_counts.choice,
        choice_counts.n_votes / subject_scores.n_votes as weight,
        true as is_scored
    from choice_counts
    inner join subject_scores on choice_counts.subject_id = subject_scores.subject_id
    union all
    select
        'volunteer_plurality' as scorer,
        subject_id,
        unnest(choices) as choice,
        1 / n_tied as weight,
        true as is_scored
    from subject_pluralities
    union all
    select
        run as scorer,
        subject_id,
        case status
            when 'recognised' then answer
            when 'excluded' then answer
            when 'unrecognised' then '(unrecognised)'
            else '(blank)'
        end as choice,
        1 / count(*) over (partition by run, subject_id) as weight,
        status = 'recognised' as is_scored
    from scored_answers
)

select
    weighted.scorer,
    targets.target,
    weighted.choice,
    sum_exactly(weighted.weight) as n_subjects,
    sum_exactly(weighted.weight) / target_frequencies.n_subjects as share,
    -- A class may itself be named (blank), and then shares its cell with answers that score 0.
    score(weighted.choice, targets.target)
    * (sum_exactly(if(weighted.is_scored, weighted.weight, 0)) / sum_exactly(weighted.weight)) as score
from weighted
inner join targets on weighted.subject_id = targets.subject_id
inner join target_frequencies on targets.target = target_frequencies.target
group by weighted.scorer, targets.target, weighted.choice, target_frequencies.n_subjects
order by weighted.scorer, targets.target, weighted.choice
