-- One row per volunteer, most active first, with their share of the scored votes and the running total.
-- Votes that name no volunteer count in the total only.
select
    row_number() over (order by count(*) desc, volunteer asc) as rank,
    volunteer,
    count(*) as n_votes,
    count(*) / (select pooled_score.n_votes from pooled_score) as share,
    sum(count(*)) over (order by count(*) desc, volunteer asc)
    / (select pooled_score.n_votes from pooled_score) as cumulative_share
from scored_votes
where volunteer is not null
group by volunteer
order by rank
