-- One row per id in the vote files that cannot be used, or one row if no vote is in the cohort.
with rounded_ids as (
    select subject_id as id from raw_cohort
    where is_rounded(subject_id)
    union all
    select raw_rounded_ids.vote_id as id from raw_rounded_ids
    semi join raw_cohort on raw_rounded_ids.subject is not distinct from raw_cohort.subject
)

select
    'votes' as file,
    id as cell,
    'a spreadsheet rounded the id ' || id || '. Use the original file, which no spreadsheet has saved' as problem
from rounded_ids
union all
select
    'votes' as file,
    null as cell,
    'no row matches any subject in the targets. Check that both files use the same subject ids' as problem
where not exists (select 1 from raw_votes)
