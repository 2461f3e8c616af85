-- One row per volunteer and scored subject: their share of its votes, and the sum of their residuals on it.
-- The votes with no volunteer share a row.
{% if has_targets %}
-- A volunteer's repeats cannot move a subject's plurality by more than 1.
with residuals as (
    select
        subject_numbers.subject_no,
        choice_numbers.choice_no,
        vote_residuals.* exclude (subject_id, choice)
    from vote_residuals
    inner join subject_numbers on vote_residuals.subject_id = subject_numbers.subject_id
    inner join choice_numbers on vote_residuals.choice = choice_numbers.choice
)

select
    screening.volunteer,
    count(*) as n_votes,
    count(*) / max(residuals.n_subject_votes) as weight,
    sum_exactly(residuals.on_average) as on_average,
    greatest(-1, least(1, sum_exactly(residuals.on_plurality))) as on_plurality
from screening
inner join residuals on screening.subject_no = residuals.subject_no and screening.choice_no = residuals.choice_no
where screening.outcome = 'retained'
group by screening.subject_no, screening.volunteer
{% else %}
-- Under leave_one_out, a vote's residual is 2 (its score - the average volunteer) / m, on a subject of m votes.
-- The 2 is there because a volunteer is both scored and part of the others' reference.
-- If the average volunteer is 0.7, a vote of four that scores 1 has the residual 2 x 0.3 / 4 = 0.15.
select
    scored_votes.volunteer,
    count(*) as n_votes,
    count(*) / subject_scores.n_votes as weight,
    2 * sum_exactly(scored_votes.score::double - baselines.score) / subject_scores.n_votes as on_average,
    0 as on_plurality
from scored_votes
inner join subject_scores on scored_votes.subject_id = subject_scores.subject_id
inner join baselines on baselines.baseline = 'average_volunteer'
group by scored_votes.subject_id, scored_votes.volunteer, subject_scores.n_votes
{% endif %}
