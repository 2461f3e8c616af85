-- One row per answer_id, with its parsed answer. A cell is one choice, a list of choices, or no answer.
-- raw_cohort_answers overrides this with the literal cell if the campaign has that cell as a label.
with cells as (
    select
        *,
        normalize_cell(answer) as normalized_answer,
        parse_list(normalized_answer) as list_in_cell
    from raw_cells
),

items as (
    select
        *,
        case
            when json_type(list_in_cell) = 'ARRAY' then json_extract(list_in_cell, '$[*]')
            when is_missing_value(normalized_answer) then []
            else [to_json(answer)]
        end as json_items
    from cells
),

-- An unreadable item is null: a drawing, for example, or the exporter's "unknown answer label".
parsed_answers as (
    select
        *,
        list_transform(
            list_filter(json_items, lambda json_item: normalize_cell(json_extract_string(json_item, '$')) is not null),
            lambda json_item: nullif(
                json_extract_string(json_item, if(json_type(json_item) in ('OBJECT', 'ARRAY'), '$.choice', '$')),
                'unknown answer label'
            )
        ) as spellings
    from items
)

select
    answer_id,
    answer,
    len(spellings)::integer as n_choices,
    list_count(spellings) = n_choices as is_readable,
    case when n_choices = 1 then spellings[1] end as spelling,
    spellings,
    coalesce(json_type(list_in_cell) = 'ARRAY', false) as is_list,
    normalized_answer is not null and (is_list or n_choices = 0) as is_interpreted,
    is_rejected,
    {% if vote_filters %}
    matches_filters(split_cells(filter_values), parse_filters(getvariable('vote_filters'))) as passes_filters,
    redact_unlisted_cells(split_cells(filter_values), parse_filters(getvariable('vote_filters'))) as filter_cells,
    {% else %}
    true as passes_filters,
    []::varchar[] as filter_cells,
    {% endif %}
    null::bigint as workflow,
    null::varchar as workflow_version,
    false as is_gold,
    false as is_survey
from parsed_answers
