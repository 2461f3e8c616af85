-- One row per vote id on the cohort that was cast before the project was launched.
-- If some row says so, these are all the rows that `live_only = true` would leave out, even those with no flag.
with flags as (
    select
        answer_id,
        live_flag
    from raw_cohort_answers
    where not is_true(live_flag)
)

select distinct vote_id
from raw_votes
where
    answer_id in (select flags.answer_id from flags)
    and exists (select 1 from flags where flags.live_flag = 'false')
