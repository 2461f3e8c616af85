-- One row per human baseline, with V: the part of its variance that comes from who volunteered.
-- V is X for the average volunteer. The plurality takes the larger of J and X, since J alone was too small on real
-- votes.
-- A few people cannot show how much people differ, so V has a floor of (B / 6)^2, B being the busiest named
-- volunteer's share of the work. In words, that volunteer may well be 17 points from the usual.
-- Three equally active volunteers have B = 1/3, so an X of 0.0001 gives V = 1/324.
-- With `fixed_panel`, the claim is about these very people and not about volunteers in general, so V is 0.
with estimates as (
    select
        unnest(['average_volunteer', 'volunteer_plurality']) as baseline,
        unnest([x, greatest(j, x)]) as estimate,
        pow(busiest_share / 6, 2) as min_variance,
        n_effective_volunteers
    from volunteer_variance
)

select
    estimates.baseline,
    if(parameters.is_fixed_panel, 0, greatest(estimates.estimate, estimates.min_variance)) as volunteer_variance,
    estimates.n_effective_volunteers
from estimates
cross join parameters
