-- One row per subject and choice that an expert gave it in gold mode, in this workflow.
-- The filters on volunteers' votes do not apply: experts often label before a project is live.
-- Only `questions` does, since an answer to another question is no target.
with interpreted_answers as (
    {% include "staging/layout/export/_interpreted_answers.sql" %}
),

answers as (
    {% if takes_sets %}
    select * replace (case when is_readable and n_choices > 0 then to_json(spellings)::varchar end as spelling)
    {% else %}
    select *
    {% endif %}
    from interpreted_answers
)

select distinct
    raw_subjects.subject_id,
    answers.spelling,
    null::varchar as image,
    null::varchar as stratum,
    null::varchar as subgroup,
    true as passes_filters,
    answers.is_malformed
from raw_rows
inner join raw_subjects on raw_rows.subject_key = raw_subjects.subject_key
inner join answers on raw_rows.answer_id = answers.answer_id
cross join parameters
where
    answers.is_gold and answers.passes_filters
    and coalesce(answers.workflow = parameters.workflow, true)
    and not contains(raw_subjects.subject_id, ';')
    and (answers.spelling is not null or answers.is_malformed)
