-- One row per vote id that is not written as a plain number, with its integer key.
-- A text id could contain a login, so it is replaced by its rank, offset above all numeric ids.
with distinct_ids as (
    select distinct
        non_numeric_id,
        normalize_id(non_numeric_id) as normalized_id
    from raw_vote_lines
    where non_numeric_id is not null
)

select
    non_numeric_id,
    case
        when is_placeholder(normalized_id) then null
        when regexp_full_match(normalized_id, '\d{1,18}') then normalized_id::bigint
        else (1::bigint << 62) + dense_rank() over (order by strlen(normalized_id), normalized_id)
    end as id
from distinct_ids
where normalized_id is not null
