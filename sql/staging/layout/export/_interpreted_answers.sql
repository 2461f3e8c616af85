-- raw_answers, interpreted with this campaign's [labels] and `questions`.
-- A raw index is a vote only if [labels] lists it as another spelling, and no answer has the same text: the
-- index 1 is the second option, and never the label "1".
with listed_indexes as (
    select unnest(entry.spellings) as answer_index
    from (select unnest(parameters.labels) as entry from parameters) as entries
    except
    {% if takes_sets %}
    select unnest(spellings) from raw_answers
    {% else %}
    select spelling from raw_answers
    {% endif %}
),

index_list as (select coalesce(list(answer_index), []) as indexes from listed_indexes),

flagged_answers as (
    select
        raw_answers.*,
        {% if takes_sets %}
        list_has_all(index_list.indexes, raw_answers.answer_indexes) is true as has_listed_indexes
        {% else %}
        list_contains(index_list.indexes, raw_answers.answer_index) is true as has_listed_indexes
        {% endif %}
    from raw_answers
    cross join index_list
)

select
    * exclude (has_listed_indexes) replace (
        coalesce(spelling, if(has_listed_indexes, answer_index, null)) as spelling,
        is_readable or has_listed_indexes as is_readable,
        {% if takes_sets %}
        spellings || if(has_listed_indexes, answer_indexes, []) as spellings
        {% else %}
        [coalesce(spelling, if(has_listed_indexes, answer_index, null))] as spellings
        {% endif %}
    ),
    {% if votes.questions %}
    case
        when question is null and not is_shortcut_vote then n_choices = 0
        -- A shortcut with a null question uses the question of its workflow version.
        else build_loose_key(coalesce(question, min(question) over (partition by workflow, workflow_version)))
        in (select build_loose_key(unnest(parameters.questions)) from parameters)
    end is not false as passes_filters
    {% else %}
    true as passes_filters
    {% endif %}
from flagged_answers
