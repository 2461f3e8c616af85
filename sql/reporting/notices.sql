-- One row per notice: a fact about the votes, the targets or the intervals that a reader of the scores should know.
-- Results store these rows, and every output states them. comparison_notices adds those about the runs.
-- could_change_verdict marks a choice or a doubt that may move a baseline by over a point, or that bears on
-- what the intervals mean.
with repeats as (
    select
        -- repeat_effect also counts the repeats that keep a subject from a consensus.
        coalesce(nullif((select summary.n_repeat_votes from summary), 0), min(n_repeats)) as n_votes,
        coalesce(bool_or(is_large), true) as could_change_verdict,
        list_baseline_scores(baseline, score, change) as baselines
    from repeat_effect
),

scored_clusters as (
    select
        count(distinct clusters.cluster) as n_clusters,
        count(*) - count(clusters.cluster) as n_lone_subjects
    from targets
    left join clusters on targets.subject_id = clusters.subject_id
),

all_notices (position, kind, could_change_verdict, figures) as (
    select 1, 'dropped_subjects', false, to_json({ 'n_subjects': n_dropped_subjects })
    from summary
    where n_dropped_subjects > 0
    union all
    select 2, 'repeat_votes', could_change_verdict, to_json({ 'n_votes': repeats.n_votes, 'baselines': baselines })
    from repeats
    where n_votes > 0
    union all
    select
        3,
        'early_votes',
        bool_or(is_large),
        to_json({ 'n_votes': min(n_early_votes), 'baselines': list_baseline_scores(baseline, score, change) })
    from launch_effect
    having count(*) > 0
    union all
    select 4, 'other_tasks', true, summarize_counts(task, n_rows)
    from other_tasks
    having count(*) > 0
    union all
    -- A frozen campaign holds only the cohort's rows, so there a correct drop may match none.
    select 5, 'unmatched_drop', true, to_json(unmatched_drops)
    from unmatched_drops
    where not (select parameters.is_frozen from parameters)
    union all
    select 6, 'unknown_choices', false, summarize_counts(choice, n_votes)
    from unknown_choices
    having count(*) > 0
    union all
    select 7, 'unchecked_choices', false, summarize_counts(choice, n_votes)
    from scored_choices
    having not exists (select 1 from vocabulary)
    union all
    select 8, 'unchosen_targets', true, summarize_counts(target, n_subjects)
    from unchosen_targets
    having count(*) > 0
    union all
    select 9, 'off_scale_labels', true, summarize_counts(label, null::bigint)
    from off_scale_labels
    having count(*) > 0
    union all
    select 10, 'unmatched_logins', true, to_json({ 'n_logins': n_unmatched_names })
    from summary
    where n_unmatched_names > 0
    union all
    select 11, 'fixed_panel', true, to_json({ 'n_volunteers': summary.n_volunteers })
    from summary
    where (select parameters.is_fixed_panel from parameters)
    union all
    select 12, 'clusters', false, to_json(scored_clusters)
    from scored_clusters
    where exists (select 1 from clusters)
    union all
    select 13, name, true, '{}'::json
    from interval_limits
)

select
    row_number() over (order by position, kind, figures::varchar) as notice_no,
    kind,
    null::varchar as run,
    could_change_verdict,
    figures
from all_notices
order by notice_no
