-- One row per classification id whose rows conflict.
select
    'votes' as file,
    votes.vote_id::varchar as cell,
    'the rows of classification ' || votes.vote_id || ' conflict. Use only the newest export' as problem
from votes
semi join shared_vote_ids on votes.vote_id = shared_vote_ids.vote_id
cross join parameters
where coalesce(votes.workflow = parameters.workflow, true)
group by votes.vote_id
having count(distinct row(votes.subject_no, votes.choice_no, votes.n_choices, votes.is_readable, votes.is_gold)) > 1
