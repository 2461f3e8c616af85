-- One row per campaign: the estimates of the variance that comes from the sampling of volunteers.
-- A few people cast most votes, and one careless, very active volunteer moves many subjects the same way, which an
-- interval over subjects alone misses. So we sum, for each volunteer, the products of their residuals
-- on different subjects: (sum of e)^2 - sum of e^2. That is X for the average volunteer, and J for the plurality.
-- Three people vote AAB, AAB, ABB, AAA, and every target is A. They add 5/18, -1/18 and 4/9, so J = (2/3) / 4^2.
-- A vote with no volunteer is its own volunteer, and adds nothing.
-- G, the effective number of volunteers, is how many equally active ones would weigh the same.
with volunteers as (
    select
        volunteer,
        sum(n_votes - 1) as n_repeats,
        sum_exactly(weight) as total_weight,
        pow(sum_exactly(on_average), 2) - sum_exactly(on_average * on_average) as on_average,
        pow(sum_exactly(on_plurality), 2) - sum_exactly(on_plurality * on_plurality) as on_plurality,
        case
            when volunteer is null then sum_exactly(weight * weight / n_votes)
            else pow(total_weight, 2)
        end as squared_weight
    from volunteer_residuals
    group by volunteer
),

totals as (
    select
        count(volunteer) as n_volunteers,
        sum(n_repeats) filter (where volunteer is not null) as n_repeat_votes,
        sum(on_average order by on_average) filter (where volunteer is not null) as on_average,
        sum(on_plurality order by on_plurality) filter (where volunteer is not null) as on_plurality,
        max(total_weight) filter (where volunteer is null) as unnamed_weight,
        max(total_weight) filter (where volunteer is not null) as busiest_weight,
        sum(squared_weight order by squared_weight) as squared_weight,
        (select pow(count(*), 2) from subject_scores) as n_squared
    from volunteers
)

select
    n_volunteers,
    coalesce(n_repeat_votes, 0)::bigint as n_repeat_votes,
    greatest(0, on_average / n_squared) as x,
    greatest(0, on_plurality / n_squared) as j,
    n_squared / squared_weight as n_effective_volunteers,
    coalesce(busiest_weight, 0) / sqrt(n_squared) as busiest_share,
    coalesce(unnamed_weight, 0) / sqrt(n_squared) as unnamed_share
from totals
