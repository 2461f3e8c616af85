-- One row per answer of a run, scored against each vote's R in turn and averaged over the votes.
-- A model is thus scored against the same sets as the volunteers.
with ballot_votes as (
    select
        subject_id,
        ballot,
        sum(n_votes) as n_votes
    from ballot_scores
    group by subject_id, ballot
),

-- The weight of one member of a ballot's R, summed over the votes that are scored against that R.
member_weights as (
    select
        sets.*,
        (ballot_votes.n_votes / sets.n_members)::decimal(28, 17) as weight
    from reference_sets as sets
    inner join ballot_votes on sets.subject_id = ballot_votes.subject_id and sets.ballot = ballot_votes.ballot
),

tier_weights as (
    select
        subject_id,
        n_top,
        sum(weight) as weight
    from member_weights
    group by subject_id, n_top
),

weight_terms as (
    select
        tier_weights.subject_id,
        choice_counts.choice as member,
        tier_weights.weight
    from tier_weights
    inner join choice_counts
        on tier_weights.subject_id = choice_counts.subject_id and tier_weights.n_top = choice_counts.n_votes
    union all
    select
        member_weights.subject_id,
        changes.member,
        member_weights.weight * changes.sign as weight
    from member_weights
    inner join reference_changes as changes
        on member_weights.subject_id = changes.subject_id and member_weights.ballot = changes.ballot
),

-- Each choice's share of all the sets R of its subject. A subject's shares add up to 1.
shares as (
    select
        weight_terms.subject_id,
        weight_terms.member,
        sum(weight_terms.weight) / subject_scores.n_votes as share
    from weight_terms
    inner join subject_scores on weight_terms.subject_id = subject_scores.subject_id
    group by weight_terms.subject_id, weight_terms.member, subject_scores.n_votes
),

answer_scores as (
    select
        distinct_answers.subject_id,
        distinct_answers.answer,
        sum_exactly(shares.share * score(distinct_answers.answer, shares.member)) as score
    from (
        select distinct answers.subject_id, answers.answer from answers where answers.status = 'recognised'
    ) as distinct_answers
    inner join shares on distinct_answers.subject_id = shares.subject_id
    group by distinct_answers.subject_id, distinct_answers.answer
)

select
    answers.*,
    null::varchar as target,
    coalesce(answer_scores.score, 0) as score
from answers
left join answer_scores
    on
        answers.subject_id = answer_scores.subject_id and answers.answer = answer_scores.answer
        and answers.status = 'recognised'
