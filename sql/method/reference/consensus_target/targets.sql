-- One row per subject whose leading choice has a share strictly above min_consensus, with that
-- choice as its target. 8 votes of 10 is not above 0.8.
-- Choosing subjects by agreement inflates the average volunteer, who can no longer score
-- below min_consensus. Every output marks these targets as volunteer-derived.
select
    leading_choices.subject_id,
    leading_choices.choices[1] as target
from leading_choices
cross join parameters
where
    leading_choices.n_tied = 1
    and leading_choices.n_leading_votes / leading_choices.n_votes > parameters.min_consensus
order by leading_choices.subject_id
