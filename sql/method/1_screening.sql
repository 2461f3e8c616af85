-- One row per input row on a cohort subject, with its outcome: the first below that applies.
-- Only 'retained' rows are scored. A retired choice is retained under its own name, and so are
-- anonymous votes and, unless the campaign says otherwise, a volunteer's repeats.
-- Subjects and choices are numbers here, to keep millions of rows small; screened_votes names them.
with scoped as not materialized (
    select
        votes.*,
        votes.rowid as row_id,
        case
            when is_group then 'several_subjects'
            when votes.workflow != parameters.workflow then 'other_workflow'
            when not passes_filters then 'filtered'  -- by keep, drop or questions
            when is_excluded_volunteer then 'filtered'  -- by exclude_volunteers
            {% if votes.versions %}
            when version not between parse_version(min_version) and parse_version(max_version)
                then 'filtered'
            {% endif %}
            {% if votes.since or votes.until %}
            when created_at not between since and until then 'filtered'
            {% endif %}
            {% if votes.live_only %}
            when not is_live then 'filtered'
            {% endif %}
        end::outcome as out_of_scope
    from votes
    cross join parameters
),

-- Rows that share a vote id are one vote: duplicates if they agree, several choices if they do not.
-- Two exports give one anonymous vote two names; the row of the more active name is kept.
duplicates as (
    select
        row_id,
        row_number() over (partition by vote_id, choice_no order by volunteer) > 1 as is_duplicate,
        count(distinct choice_no) over (partition by vote_id) > 1 as has_conflicting_choices
    from scoped
    where out_of_scope is null and vote_id in (select shared_vote_ids.vote_id from shared_vote_ids)
),

screened as (
    select
        subject_no,
        vote_id,
        row_no,
        volunteer,
        is_anonymous,
        choice_no,
        coalesce(out_of_scope, case
            when is_duplicate then 'duplicate'
            when is_gold then 'gold_standard'  -- an expert is not a volunteer
            when n_choices = 0 then 'no_answer'
            when not is_readable then 'unreadable'
            when n_choices > 1 or has_conflicting_choices then 'several_choices'  -- under a set scorer, a set is one
            when is_excluded then 'excluded'
            else 'retained'
        end::outcome) as outcome
    from scoped
    left join duplicates on scoped.row_id = duplicates.row_id
)

{% include "method/_repeat_rule.sql" %}
