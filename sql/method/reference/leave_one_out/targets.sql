-- One row per subject with retained votes from two volunteers or more. It has no target: each vote
-- is scored against the other volunteers'.
select distinct
    subject_id,
    null::varchar as target
from reference_sets
order by subject_id
