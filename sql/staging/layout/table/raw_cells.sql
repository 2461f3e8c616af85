-- One row per distinct choice cell, together with the cells of the keep and drop columns.
with cells as (
    select distinct
        answer,
        is_rejected,
        {{ "filter_values" if vote_filters else "null::varchar" }} as filter_values
    from raw_vote_lines
)

select
    *,
    row_number() over (order by answer, filter_values, is_rejected)::integer as answer_id
from cells
