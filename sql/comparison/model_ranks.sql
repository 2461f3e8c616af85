-- One row per run: the range of ranks that the data allow it among the campaign's M runs.
-- It runs from 1 + the models that beat it, to M - the models that it beats. Each is compared with
-- M - 1 others, so those paired intervals have 0.025 / (M - 1) beyond each end.
-- Of five models, one that loses to one and beats two has a rank from 2 to 3.
with samples as (select * from pair_samples)

select
    runs.name as run,
    1 + count(*) filter (where pairs.high < 0) as rank_low,
    getvariable('n_runs')::integer - count(*) filter (where pairs.low > 0) as rank_high
from runs
left join compute_padded_t('samples', -1, 0.025 / (getvariable('n_runs')::integer - 1)) as pairs
    on runs.name = pairs.run
group by runs.name
qualify count(*) over () = getvariable('n_runs')::integer  -- a rank needs every run
order by rank_low, rank_high, runs.name
