-- One row per campaign that does not set `repeats` or `live_only`, although a human baseline depends on it.
with figures as (
    select
        rules.setting,
        rules.n_affected_votes,
        (select summary.n_subjects from summary) - min(rules.n_subjects) as n_lost_subjects,
        string_agg(
            printf(
                'the %s is %s with them and %s with %s votes only',
                replace(rules.baseline, '_', ' '),
                format_percent(baselines.score, n_decimals := 1) || '%',
                coalesce(format_percent(rules.score, n_decimals := 1) || '%', 'undefined'),
                if(rules.setting = 'repeats', 'first', 'live')
            ),
            '; ' order by rules.baseline
        ) as scores
    from undecided_rules as rules
    inner join baselines on rules.baseline = baselines.baseline
    group by rules.setting, rules.n_affected_votes
),

questions as (
    select
        figures.setting,
        case figures.setting
            when 'repeats'
                then
                    'repeat votes, by one volunteer on one subject, matter here (there are ' || figures.n_affected_votes
                    || '): ' || figures.scores || '. Under [votes], set repeats = "first" to count each volunteer once,'
                    || ' as is right for votes that a browser sent again, or repeats = "keep" to count every vote'
            else
                'votes cast before launch, often by the project''s own team, matter here (there are '
                || figures.n_affected_votes || '): ' || figures.scores || '. Under [votes], set live_only = false to'
                || ' count them, or live_only = true to leave them out'
                || if(
                    figures.n_lost_subjects > 0 and parameters.needs_votes,
                    '. That leaves too few votes on ' || figures.n_lost_subjects || ' of the subjects, so it also needs'
                    || ' unvoted = "drop" under [targets]',
                    ''
                )
        end as question
    from figures
    cross join parameters
)

select
    'campaign' as file,
    null as cell,
    string_agg(question, '. Also, ' order by setting desc) as problem
from questions
having count(*) > 0
