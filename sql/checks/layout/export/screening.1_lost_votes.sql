-- One row per cause of lost votes: malformed JSON, or a shortcut that the campaign does not configure.
with lost_answers as (
    select
        answer_id,
        ['unreadable'] as outcomes,
        'has annotations that are not a JSON list, or are nested over 100 levels deep' as cause,
        'Download the export again' as remedy
    from raw_cohort_answers
    where is_malformed
    union all
    select
        raw_shortcuts.answer_id,
        ['no_answer', 'unreadable', 'several_choices', 'excluded', 'retained'] as outcomes,
        if(
            raw_shortcuts.has_task_answer,
            'answers both task ' || parameters.task || ' and the shortcut ',
            'leaves task ' || parameters.task || ' empty and answers the shortcut '
        ) || raw_shortcuts.task as cause,
        'Under [votes], set shortcut = ' || quote_value(raw_shortcuts.task)
        || ' to make its answer the vote (exclude can then remove it), or ignore_shortcut = '
        || quote_value(raw_shortcuts.task) || ' to use only task ' || parameters.task as remedy
    from raw_shortcuts
    cross join parameters
)

select
    'votes' as file,
    min(raw_votes.vote_id)::varchar as cell,
    'classification ' || min(raw_votes.vote_id) || ' ' || lost_answers.cause
    || if(count(*) > 1, ' (' || count(*) || ' rows do). ', '. ') || lost_answers.remedy as problem
from lost_answers
inner join raw_votes on lost_answers.answer_id = raw_votes.answer_id
inner join screening on raw_votes.vote_id = screening.vote_id
where list_contains(lost_answers.outcomes, screening.outcome::varchar)
group by lost_answers.cause, lost_answers.remedy
