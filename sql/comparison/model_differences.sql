-- One row per run and human baseline: the model minus the baseline, and the verdict.
select
    run,
    versus,
    total / n as difference,
    low,
    high,
    decide_verdict(low, high) as verdict,
    compute_power_multiplier(tail, df) * standard_error as detectable_difference,
    standard_error,
    df as degrees_of_freedom
from baseline_differences
order by run, versus
