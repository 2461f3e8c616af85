-- One row per campaign: the counts that init shows.
with unretained as (
    select
        count(*) filter (where outcome = 'gold_standard') as n_gold,
        count(*) filter (where outcome = 'several_choices') as n_multi_choice_votes
    from screening
),

retained as (
    select
        count(*) as n_votes,
        count(*) filter (where vote_id in (select early_votes.vote_id from early_votes)) as n_early_votes,
        count(distinct subject_no) as n_subjects,
        count(distinct volunteer) as n_volunteers,
        count(volunteer)
        - count(distinct row(volunteer, subject_no)) filter (where volunteer is not null) as n_repeats,
        n_repeats > n_votes / 100 as needs_repeats_setting
    from screening
    where outcome = 'retained'
)

select
    *,
    unretained.n_multi_choice_votes > (unretained.n_multi_choice_votes + retained.n_votes) / 50 as suggests_sets
from retained
cross join unretained
