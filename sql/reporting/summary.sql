-- One row per campaign: the counts that go with its baselines.
select
    (select count(*) from targets) as n_subjects,
    (select sum(subject_scores.n_votes)::bigint from subject_scores) as n_votes,
    (select count(*) from subject_pluralities where n_tied > 1) as n_tied_subjects,
    (select count(*) from listed_subjects)
    {% if targets_from == "unlisted" %}
    -- Without a targets file, subjects that only other workflows have are not in the cohort, and so not dropped.
    - (select count(*) from (
        select screening.subject_no from screening
        group by screening.subject_no
        having bool_and(screening.outcome = 'other_workflow')
    ) as other_workflow_subjects)
    {% endif %}
    - (select count(*) from targets) as n_dropped_subjects,
    n_volunteers,
    n_repeat_votes,
    (select row_counts.n_unmatched_names from row_counts) as n_unmatched_names
from volunteer_variance
