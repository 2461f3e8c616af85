-- One row per campaign whose task has several wordings, or per wording in `questions` that no row has.
{% if votes.questions %}
with listed_questions as (select unnest(questions) as question from parameters),

export_questions as (
    select distinct question from raw_answers
    where question is not null
)

select
    'campaign' as file,
    null as cell,
    'no row has the question ' || quote_value(listed_questions.question)
    || ', which [votes] questions lists. The task''s wordings are: '
    || coalesce((
        select string_agg(quote_value(export_questions.question), ', ' order by export_questions.question)
        from export_questions
    ), 'none')
    || '. Correct it, or remove it' as problem
from listed_questions
where build_loose_key(listed_questions.question) not in (
    select build_loose_key(candidates.question) from export_questions as candidates
)
{% else %}
select
    'votes' as file,
    null as cell,
    'task ' || min(parameters.task) || ' has ' || count(*) || ' wordings, so one answer may mean different things:'
    || string_agg(
        chr(10) || '  ' || to_json(question) || ': ' || n_votes || if(n_votes = 1, ' vote', ' votes')
        || coalesce(', versions ' || oldest_version || ' to ' || newest_version, ''),
        '' order by n_votes desc, question asc
    ) || chr(10) || 'Under [votes], list those to score, as in questions = ['
    || to_json(arg_min(question, row(-n_votes, question))) || '], or set versions so that one is left' as problem
from wordings
cross join parameters
having count(*) > 0
{% endif %}
