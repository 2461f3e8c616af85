-- One row per volunteer with several votes on one subject, and choice among those votes.
select
    subject_id,
    volunteer,
    choice,
    count(*) as n_ballot_votes
from screened_votes
where outcome = 'retained' and volunteer is not null
group by subject_id, volunteer, choice
qualify sum(count(*)) over (partition by subject_id, volunteer) > 1
