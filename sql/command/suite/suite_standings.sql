-- One row per human baseline: how many models are better, worse and undecided across the suite.
with verdicts as (select * from suite_differences)

select * from count_verdicts('verdicts')
order by versus
