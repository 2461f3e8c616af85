-- One row per cohort subject that has rows, with its integer key for screening.
select distinct
    subject_no,
    subject_id
from raw_cohort
where subject_no is not null
