-- One row per leading choice of a subject with several votes: the plurality's score if one vote for it is removed.
-- Removing a vote for any other choice changes nothing.
-- With A, A, B and the target A, one A fewer leaves a tie, which scores 1/2.
with near_leaders as (
    select
        choice_scores.*,
        choice_scores.n_votes = leaders.n_leading_votes as is_leading
    from choice_scores
    inner join subject_pluralities as leaders on choice_scores.subject_id = leaders.subject_id
    where choice_scores.n_votes >= leaders.n_leading_votes - 1
),

tiers as (
    select
        subject_id,
        count(*) filter (where is_leading) as n_leaders,
        sum(if(is_leading, score, 0)) as leaders_total,
        count(*) as n_near,
        sum(score) as near_total
    from near_leaders
    group by subject_id
    having n_near > 1  -- one choice far ahead stays ahead
)

select
    near_leaders.subject_id,
    near_leaders.choice,
    near_leaders.n_votes,
    case
        -- One of several leaders drops out. A sole leader ties with those one vote behind.
        when tiers.n_leaders > 1 then (tiers.leaders_total - near_leaders.score) / (tiers.n_leaders - 1)
        else tiers.near_total / tiers.n_near
    end as score
from near_leaders
inner join tiers on near_leaders.subject_id = tiers.subject_id
where near_leaders.is_leading
