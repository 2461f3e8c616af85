-- One row per input row whose subject is in raw_cohort. The other rows are only counted.
select
    raw_rows.*,
    raw_cohort.subject_id,
    raw_cohort.subject_no,
    raw_cohort.is_group
from raw_rows
inner join raw_cohort on raw_rows.subject_key = raw_cohort.subject_key
