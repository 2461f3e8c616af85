-- One row per scored subject and choice: the residual of one vote for it, for each human baseline.
-- For the average volunteer, that is its score against the mean of the subject's other votes, over m votes.
-- A lone vote has no others, so it is compared with the average volunteer.
-- For the plurality, let L be the subject's plurality score without this vote. The residual is the mean L minus L.
-- With A, A, B and the target A, L is 1/2, 1/2 and 1, with the mean 2/3. An A has the residual 1/6, and the B -1/3.
with losses as (
    select
        without_one.subject_id,
        without_one.choice,
        subject_pluralities.score - without_one.score as loss,
        without_one.n_votes
    from pluralities_without_one as without_one
    inner join subject_pluralities on without_one.subject_id = subject_pluralities.subject_id
),

subject_losses as (
    select
        subject_id,
        sum(n_votes * loss order by choice) as total
    from losses
    group by subject_id
)

select
    choice_counts.subject_id,
    choice_counts.choice,
    subjects.n_votes as n_subject_votes,
    case
        when subjects.n_votes > 1
            then (score(choice_counts.choice, targets.target) - subjects.score) / (subjects.n_votes - 1)
        else subjects.score - (select baselines.score from baselines where baselines.baseline = 'average_volunteer')
    end as on_average,
    coalesce(losses.loss, 0) - coalesce(subject_losses.total, 0) / subjects.n_votes as on_plurality
from choice_counts
inner join targets on choice_counts.subject_id = targets.subject_id
inner join subject_scores as subjects on choice_counts.subject_id = subjects.subject_id
left join subject_losses on choice_counts.subject_id = subject_losses.subject_id
left join losses on choice_counts.subject_id = losses.subject_id and choice_counts.choice = losses.choice
