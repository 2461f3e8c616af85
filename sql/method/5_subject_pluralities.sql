-- One row per subject, with its most frequent retained choices and their expected score.
-- Tied choices' scores are averaged. Under exact match, a tie of t scores 1/t if the target is in it, else 0.
-- Blip 3, Tomte 3, Whistle 1 scores 1/2 if the target is Blip, and 0 if it is Whistle.
select
    leading_choices.subject_id,
    leading_choices.choices,
    leading_choices.n_tied,
    leading_choices.n_leading_votes,
    list_avg(list_transform(leading_choices.choices, lambda leader: score(leader, targets.target))) as score
from leading_choices
inner join targets on leading_choices.subject_id = targets.subject_id
-- Without an independent target there is nothing to score a plurality against.
where (select parameters.has_independent_targets from parameters)
