-- One row per subject_key that is in the cohort or may be invalid. Those in the cohort have a subject_no.
-- An export's row can be about a group of subjects (501;502), and is in the cohort if one of them is.
with listed_ids as (
    select subject_id from raw_targets
    where passes_filters
),

subjects as (
    select
        raw_subjects.*,
        coalesce(parameters.is_export and contains(raw_subjects.subject_id, ';'), false) as is_group
    from raw_subjects
    cross join parameters
    where
        raw_subjects.subject_id in (select listed_ids.subject_id from listed_ids)
        -- Possibly invalid: no id, several ids, or an id that a spreadsheet rounded to 1.23E+07.
        or raw_subjects.subject_id is null
        or contains(raw_subjects.subject_id, ';')
        or is_rounded(raw_subjects.subject_id)
),

members as (
    select
        subject_id,
        trim(unnest(string_split(subject_id, ';'))) as member
    from subjects
    where is_group
),

cohort_ids as (
    select subject_id from listed_ids
    union
    select members.subject_id from members
    semi join listed_ids on members.member = listed_ids.subject_id
),

numbered_ids as (
    select
        subject_id,
        row_number() over (order by subject_id)::integer as subject_no
    from cohort_ids
)

select
    subjects.*,
    numbered_ids.subject_no
from subjects
left join numbered_ids on subjects.subject_id = numbered_ids.subject_id
