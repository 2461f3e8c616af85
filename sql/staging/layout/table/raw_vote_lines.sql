-- One row per row of the vote tables, as text.
-- Tables named raw_ can hold logins or rows outside the cohort, so they are never published.
select
    file_no,
    row_no,  -- without ids, it says which of a volunteer's votes came first
    subject,
    try_cast(id as bigint) as vote_id,
    nullif(id, vote_id::varchar) as non_numeric_id,  -- an id that is not written as a plain number
    case when not is_true(anonymous) then volunteer end as login,
    {% if vote_filters %}
    filter_values,
    {% endif %}
    coalesce(lower(trim(status)) = 'rejected', false) as is_rejected,  -- on Mechanical Turk
    choice as answer
from {{ read_file_rows(files, [
    "subject", "id", "volunteer", "anonymous", "choice", "filter_values", "status"
], with_row_no=true) }} as file_rows
