-- One row per volunteer, with a weight for their agreement with the others. No weight depends on a target.
-- A vote's error is its squared distance from its subject's vote shares z: 1 - 2 z(its choice) + sum of z^2.
-- A volunteer with N votes and the total error E weighs (15 + N) / (15 + E / the mean error of all votes),
-- so one with few votes stays near 1. Subjects with one vote say nothing of anyone, and are left out.
-- Three people vote AAB, AAB, ABB, AAA. They weigh 19/19, 19/17 and 19/21.
-- Votes with no volunteer are one volunteer.
with shares as (
    select
        choice_counts.subject_id,
        choice_counts.choice,
        choice_counts.n_votes / subject_scores.n_votes as share,
        sum(pow(choice_counts.n_votes, 2)) over (partition by choice_counts.subject_id)
        / pow(subject_scores.n_votes, 2) as squared_shares
    from choice_counts
    inner join subject_scores on choice_counts.subject_id = subject_scores.subject_id
    where subject_scores.n_votes > 1
),

volunteers as (
    select
        scored_votes.volunteer,
        count(*) as n_votes,
        sum_exactly(1 - 2 * shares.share + shares.squared_shares) as total_error
    from scored_votes
    inner join shares on scored_votes.subject_id = shares.subject_id and scored_votes.choice = shares.choice
    group by scored_votes.volunteer
),

all_votes as (select sum(total_error order by total_error) / sum(n_votes) as mean_error from volunteers)

select
    volunteers.volunteer,
    volunteers.n_votes,
    -- In millionths, so that a tie is exact.
    case
        when all_votes.mean_error = 0 then 1
        else (15 + volunteers.n_votes) / (15 + volunteers.total_error / all_votes.mean_error)
    end::decimal(18, 6) as weight
from volunteers
cross join all_votes
order by volunteers.volunteer
