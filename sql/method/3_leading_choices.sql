-- One row per subject with a retained vote: its most frequent choices, whatever its target.
-- Every retained choice competes, not only the target classes. A tie stays a tie: it is never
-- broken by row order or by a random draw.
with totals as (
    select
        subject_id,
        max(n_votes) as n_leading_votes,
        sum(n_votes)::bigint as n_votes
    from choice_counts
    group by subject_id
)

select
    totals.subject_id,
    list_sort(list(choice_counts.choice)) as choices,
    count(*) as n_tied,
    totals.n_leading_votes,
    totals.n_votes
from totals
inner join choice_counts
    on totals.subject_id = choice_counts.subject_id and totals.n_leading_votes = choice_counts.n_votes
group by totals.subject_id, totals.n_leading_votes, totals.n_votes
