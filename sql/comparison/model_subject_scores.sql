-- One row per run and subject. Several epochs are averaged within the subject first.
select
    run,
    subject_id,
    count(*) as n_answers,
    count(*) filter (where status in ('blank', 'missing')) as n_blank,
    count(*) filter (where status = 'unrecognised') as n_unrecognised,
    count(*) filter (where status = 'excluded') as n_excluded,
    sum_exactly(score::double) / count(*) as score
from scored_answers
group by run, subject_id
