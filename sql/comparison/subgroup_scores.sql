-- One row per human baseline or run, and subgroup: its mean score on that subgroup's subjects.
-- These describe the cohort. They have no verdicts, since among many subgroups some would differ by chance.
with subject_level as (
    select baseline as name, subject_id, score from human_scores
    union all
    select run as name, subject_id, score from model_subject_scores
)

select
    subject_level.name,
    subgroups.subgroup,
    count(*) as n_subjects,
    sum_exactly(subject_level.score) / count(*) as score
from subject_level
inner join subgroups on subject_level.subject_id = subgroups.subject_id
group by subject_level.name, subgroups.subgroup
order by subgroups.subgroup, subject_level.name
