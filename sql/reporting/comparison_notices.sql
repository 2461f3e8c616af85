-- One row per notice of a comparison: those in `notices`, and then those about each run, best first.
with excluded_as_wrong as (
    select list_baseline_scores(variants.baseline, variants.score, variants.score - baselines.score) as scores
    from baselines_with_excluded_as_wrong as variants
    inner join baselines on variants.baseline = baselines.baseline
),

run_notices (position, kind, run, could_change_verdict, figures) as (
    select
        1,
        'unread_answers',
        unread.run,
        true,
        to_json({
            'share': unread.share,
            'examples': unread.examples,
            'n_blank': model_scores.n_blank,
            'n_unrecognised': model_scores.n_unrecognised
        })
    from unread_answers as unread
    inner join model_scores on unread.run = model_scores.run
    union all
    select
        2,
        'excluded_answers',
        model_scores.run,
        true,
        to_json({ 'n_answers': model_scores.n_excluded, 'baselines': excluded_as_wrong.scores })
    from model_scores
    cross join excluded_as_wrong
    where model_scores.n_excluded > 0
    union all
    select 3, 'not_above_majority_class', model_worth.run, false, to_json(majority_score)
    from model_worth
    cross join majority_score
    where not model_worth.is_above_majority_class
    union all
    select
        4,
        'subgroup_clusters',
        run,
        true,
        to_json({
            'verdicts': list(
                { 'versus': versus, 'verdict': verdict, 'clustered_verdict': clustered_verdict } order by versus
            )
        })
    from subgroup_verdicts
    group by run
),

all_notices as (
    select
        *,
        0 as position
    from notices
    union all by name
    select
        run_notices.*,
        row_number() over (order by round(model_scores.score, 12) desc, model_scores.run asc) as notice_no
    from run_notices
    inner join model_scores on run_notices.run = model_scores.run
)

select
    row_number() over (order by position, notice_no) as notice_no,
    kind,
    run,
    could_change_verdict,
    figures
from all_notices
order by position, all_notices.notice_no
