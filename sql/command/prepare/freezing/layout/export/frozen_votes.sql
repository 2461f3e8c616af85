-- One row per export row on the cohort, scored or not, with a fixed list of columns.
-- Volunteers are numbered. The annotations keep only the campaign's task and shortcuts, since other tasks can
-- hold free text.
with members as (
    select
        subject_key,
        trim(unnest(string_split(subject_id, ';'))) as member
    from raw_cohort
),

cohort_rows as (
    select * from raw_votes
    where subject_key in (
        select members.subject_key from members
        semi join cohort on members.member = cohort.subject_id
    )
),

entries as (
    select
        answer_id,
        to_json(list_sort(list(case
            {% if votes.questions %}
            when question is not null then json_object('task', task, 'task_label', question, 'value', task_value)
            {% endif %}
            when has_null_question and shape in ('"words"', '["words"]')
                then json_object('task', task, 'task_label', null, 'value', task_value)
            else json_object('task', task, 'value', task_value)
        end)))::varchar as annotations
    from raw_tasks
    where is_scored and answer_id in (select cohort_rows.answer_id from cohort_rows)
    group by answer_id
)

select
    cohort_rows.vote_id as classification_id,
    -- Overlapping exports give one anonymous vote two tokens. Both rows get the pseudonym of the scored row.
    arg_min(frozen_names.name, frozen_names.volunteer) over (partition by cohort_rows.vote_id) as user_name,
    raw_answers.workflow as workflow_id,
    raw_answers.workflow_version,
    {% if votes.since or votes.until %}
    cohort_rows.created_at || ' UTC' as created_at,
    {% endif %}
    if(raw_answers.is_gold, 'true', null) as gold_standard,
    {% if votes.live_only %}
    json_object('live_project', is_true(raw_answers.live_flag))::varchar as metadata,
    {% else %}
    -- Written only if some votes were cast before launch, so that `sensitivity` can still identify them.
    case
        when bool_or(early_votes.vote_id is not null) over ()
            then json_object('live_project', early_votes.vote_id is null)::varchar
    end as metadata,
    {% endif %}
    coalesce(if(workflow_id != parameters.workflow, null, entries.annotations), '[]') as annotations,
    cohort_rows.subject_id as subject_ids
from cohort_rows
inner join raw_answers on cohort_rows.answer_id = raw_answers.answer_id
left join entries on cohort_rows.answer_id = entries.answer_id
left join frozen_names on cohort_rows.person_key = frozen_names.person_key
{% if not votes.live_only %}
left join early_votes on cohort_rows.vote_id = early_votes.vote_id
{% endif %}
cross join parameters
order by all
