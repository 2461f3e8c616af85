-- One row per wording of the task's question among the retained votes, if there are several.
-- A workflow can be edited so that Yes to one version is No to the next.
with question_answers as materialized (
    select
        answer_id,
        question,
        workflow_version,
        is_gold,
        build_loose_key(question) as wording
    from raw_cohort_answers
    where question is not null and passes_filters
    qualify min(wording) over () != max(wording) over ()
),

wording_counts as (
    select
        question_answers.wording,
        min(question_answers.question) as question,
        array_to_string(min(parse_version(question_answers.workflow_version)), '.') as oldest_version,
        array_to_string(max(parse_version(question_answers.workflow_version)), '.') as newest_version,
        count(distinct raw_votes.vote_id) as n_votes
    from question_answers
    inner join raw_votes on question_answers.answer_id = raw_votes.answer_id
    inner join screening on raw_votes.vote_id = screening.vote_id
    {% if targets_from == "gold" %}
    -- The targets are answers to the question too, and no filter applies to them.
    where screening.outcome = 'retained' or (question_answers.is_gold and screening.outcome != 'other_workflow')
    {% else %}
    where screening.outcome = 'retained'
    {% endif %}
    group by question_answers.wording
)

select * exclude (wording)
from wording_counts
qualify count(*) over () > 1
order by n_votes desc, question asc
