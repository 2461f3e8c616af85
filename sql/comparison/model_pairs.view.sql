-- One row per ordered pair of runs: run minus versus, paired subject by subject.
-- Each is a plain 95% interval, for one pair that you name beforehand. To search among all, use model_ranks.
with samples as (select * from pair_samples),

padded as (select * from compute_padded_t('samples', -1, 0.025)),

multipliers as (
    select
        df,
        compute_power_multiplier(0.025, df) as power_multiplier
    from (select distinct padded.df from padded) as distinct_dfs
)

select
    padded.run,
    padded.versus,
    padded.total / padded.n as difference,
    padded.low,
    padded.high,
    decide_verdict(padded.low, padded.high) as verdict,
    multipliers.power_multiplier * padded.standard_error as detectable_difference,
    padded.standard_error,
    padded.df as degrees_of_freedom
from padded
inner join multipliers on padded.df = multipliers.df
order by padded.run, padded.versus
