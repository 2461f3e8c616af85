-- One row per run and baseline of this campaign, best first.
with entries as (
    select
        model_scores.run as name,
        'model' as kind,
        model_scores.* exclude (run),
        model_ranks.* exclude (run),
        model_worth.* exclude (run),
        if(unread.run is null, null, { 'share': unread.share, 'examples': unread.examples }) as unread,
        runs.file,
        runs.sha256,
        runs.date,
        runs.settings
    from model_scores
    left join model_ranks on model_scores.run = model_ranks.run
    inner join model_worth on model_scores.run = model_worth.run
    left join unread_answers as unread on model_scores.run = unread.run
    inner join runs on model_scores.run = runs.name
    union all by name
    select
        baseline as name,
        'baseline' as kind,
        score,
        low,
        high
    from baseline_intervals
),

versus as (
    select
        run,
        map_from_entries(list((versus, {
            'difference': difference,
            'low': low,
            'high': high,
            'verdict': verdict,
            'detectable_difference': detectable_difference,
            'standard_error': standard_error,
            'degrees_of_freedom': degrees_of_freedom
        }) order by versus)) as versus
    from model_differences
    group by run
)

select
    entries.*,
    versus.versus
from entries
left join versus on entries.name = versus.run
order by round(entries.score, 12) desc, entries.kind asc, entries.name asc
