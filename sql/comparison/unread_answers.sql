-- One row per run with too many blank or unrecognised answers, and the most frequent unrecognised ones.
-- Its score then measures its output format more than its accuracy, so each verdict on it has a caveat.
with flagged_runs as (
    select
        run,
        (n_blank + n_unrecognised) / n_answers as share
    from model_scores
    where n_blank + n_unrecognised > get_max_unread_share() * n_answers
),

examples as (
    select
        run,
        coalesce(answer, response) as example,
        count(*) as n_answers
    from scored_answers
    where status = 'unrecognised' and run in (select flagged_runs.run from flagged_runs)
    group by run, example
)

select
    flagged_runs.run,
    flagged_runs.share,
    list_filter(
        list(examples.example[:200] order by examples.n_answers desc, examples.example asc)[:3],
        lambda example: example is not null
    ) as examples
from flagged_runs
left join examples on flagged_runs.run = examples.run
group by flagged_runs.run, flagged_runs.share
