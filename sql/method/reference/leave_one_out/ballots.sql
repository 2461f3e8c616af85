-- One row per ballot and choice on it. A ballot is one volunteer's votes on one subject. It is
-- held out while its votes are scored against the rest, so that nobody agrees with their own repeat.
-- A vote with no volunteer is a ballot of its own. Equal ballots of one vote share a row.
with repeat_totals as (
    select
        subject_id,
        choice,
        sum(n_ballot_votes) as n_votes
    from repeat_vote_counts
    group by subject_id, choice
)

select
    choice_counts.subject_id,
    'choice ' || choice_counts.choice as ballot,
    (choice_counts.n_votes - coalesce(repeat_totals.n_votes, 0))::bigint as n_ballots,
    choice_counts.choice,
    1 as n_ballot_votes,
    choice_counts.n_votes as n_choice_votes
from choice_counts
left join repeat_totals
    on choice_counts.subject_id = repeat_totals.subject_id and choice_counts.choice = repeat_totals.choice
where n_ballots > 0
union all
select
    repeat_vote_counts.subject_id,
    'volunteer ' || repeat_vote_counts.volunteer as ballot,
    1 as n_ballots,
    repeat_vote_counts.choice,
    repeat_vote_counts.n_ballot_votes,
    choice_counts.n_votes as n_choice_votes
from repeat_vote_counts
inner join choice_counts
    on repeat_vote_counts.subject_id = choice_counts.subject_id and repeat_vote_counts.choice = choice_counts.choice
