-- One row per subject, with all that the campaign page shows of it.
-- Each list is sorted once it is made, by its items' first fields. That is far quicker than an ordered aggregate.
with choices as (
    -- Under leave_one_out, votes for one choice can score differently.
    select
        subject_id,
        choice,
        sum(n_votes)::bigint as n_votes,
        max(score)::double as score
    from choice_scores
    group by subject_id, choice
),

votes_cast as (
    select
        subject_id,
        list_transform(
            list_sort(list({ 'sort_key': -n_votes, 'choice': choice, 'score': score })),
            lambda tally: { 'choice': tally.choice, 'n': -tally.sort_key, 'grade': grade_score(tally.score) }
        ) as votes
    from choices
    group by subject_id
),

by_run as (
    select
        answers.subject_id,
        answers.run,
        max(model_subject_scores.score) as score,
        max(model_subject_scores.n_blank + model_subject_scores.n_unrecognised) > 0 as has_unread_answer,
        count(*) filter (where list_contains(leading_choices.choices, answers.answer)) > count(*) / 2 as is_leading,
        list({
            'sort_key': (strlen(answers.epoch), answers.epoch),
            'answer_details': { 'answer': answers.answer, 'status': answers.status, 'response': answers.response }
        }) as epochs
    from scored_answers as answers
    inner join model_subject_scores
        on answers.run = model_subject_scores.run and answers.subject_id = model_subject_scores.subject_id
    inner join leading_choices on answers.subject_id = leading_choices.subject_id
    group by answers.subject_id, answers.run
),

by_subject as (
    select
        subject_id,
        map_from_entries(list_sort(list((run, {
            'grade': grade_score(score),
            'is_leading': is_leading,
            'has_unread_answer': has_unread_answer,
            'answers': list_transform(list_sort(epochs), lambda item: item.answer_details)
        })))) as runs
    from by_run
    group by subject_id
)

select
    subject_results.* exclude (plurality_score),
    grade_score(subject_results.plurality_score) as plurality_grade,
    format_percent(subject_results.score) as percent,
    listed_subjects.images,
    leading_choices.choices as plurality,
    votes_cast.votes,
    by_subject.runs
from subject_results
inner join listed_subjects on subject_results.subject_id = listed_subjects.subject_id
inner join votes_cast on subject_results.subject_id = votes_cast.subject_id
inner join leading_choices on subject_results.subject_id = leading_choices.subject_id
left join by_subject on subject_results.subject_id = by_subject.subject_id
order by subject_results.subject_id
