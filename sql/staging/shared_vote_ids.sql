-- One row per vote id that is on more than one row of votes. Sorting finds them faster than grouping.
select distinct vote_id
from votes
where vote_id is not null
qualify vote_id = lag(vote_id) over (order by vote_id)
