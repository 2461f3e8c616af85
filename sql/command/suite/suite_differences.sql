-- One row per model that has every campaign, and human baseline: the mean of its differences, and the verdict.
-- With M such models, each tail of the interval has probability 0.025 / M, as in one campaign.
-- Campaigns may share volunteers or subjects, and then their errors are correlated. So the half-width is the mean
-- of the campaigns' half-widths, which is valid for any correlation. If the suite declares them
-- independent, their variances add instead.
-- The interval is centred on the mean of the campaigns' padded means, so a suite of one equals its campaign.
-- Differences of +4, -10 and -3 points on 98 subjects each, with standard errors of 5, 3 and 4 on 90, 13 and 60
-- degrees of freedom, have the mean -3. The interval is -2.94 +/- 8.14, or +/- 4.66 if independent.
with complete_models as (
    select
        name,
        0.025 / count(*) over () as tail
    from suite_scores
    where is_model and score is not null
),

aggregates as (
    select
        differences.name,
        differences.versus,
        complete_models.tail,
        count(*) as n_campaigns,
        avg(differences.difference order by differences.campaign) as difference,
        avg(
            compute_padded_mean(differences.difference * differences.n_subjects, differences.n_subjects, -1)
            order by differences.campaign
        ) as centre,
        avg(
            compute_t_quantile(complete_models.tail, differences.degrees_of_freedom) * differences.standard_error
            order by differences.campaign
        ) as mean_half_width,
        sum(pow(differences.standard_error, 2) order by differences.campaign) as summed_variance,
        pow(summed_variance, 2)
        / sum(pow(differences.standard_error, 4) / differences.degrees_of_freedom order by differences.campaign) as df
    from campaign_differences as differences
    inner join complete_models on differences.name = complete_models.name
    group by differences.name, differences.versus, complete_models.tail
),

intervals as (
    select
        aggregates.*,
        case
            when suite.is_independent
                then
                    compute_t_quantile(aggregates.tail, aggregates.df)
                    * sqrt(aggregates.summed_variance) / aggregates.n_campaigns
            else aggregates.mean_half_width
        end as half_width
    from aggregates
    cross join suite
)

select
    name,
    versus,
    difference,
    greatest(-1, centre - half_width) as low,
    least(1, centre + half_width) as high,
    decide_verdict(low, high) as verdict
from intervals
order by name, versus
