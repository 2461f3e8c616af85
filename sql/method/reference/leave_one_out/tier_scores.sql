-- One row per subject, number of votes and choice: its total score against the choices with that many votes.
select
    members.subject_id,
    members.n_votes,
    scored.choice as label,
    sum(score(scored.choice, members.choice))::decimal(28, 17) as total
from choice_counts as members
{% if takes_sets %}
-- A set overlaps hundreds of others in the campaign, but a subject has few.
inner join choice_counts as scored on members.subject_id = scored.subject_id
{% else %}
-- A subject can have thousands of free-text answers, but each scores above 0 against few.
inner join class_pair_scores on members.choice = class_pair_scores.expected
inner join choice_counts as scored on members.subject_id = scored.subject_id and class_pair_scores.given = scored.choice
{% endif %}
group by members.subject_id, members.n_votes, scored.choice
