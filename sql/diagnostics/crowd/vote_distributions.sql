-- One row per distribution of a subject's votes over its target and the other choices.
-- Subjects with the same counts share a result.
with subjects as (
    select
        sum(n_votes)::bigint as n_votes,
        sum(if(score = 1, n_votes, 0))::bigint as n_target,
        list_sort(coalesce(list(n_votes) filter (where score = 0), [])) as other_counts,
        count(*) filter (where score > 0) <= 1 and bool_and(score in (0, 1)) as is_all_or_nothing
    from choice_scores
    -- If the plurality is the target, a large enough crowd always scores 100%, even if it flips coins.
    where (select parameters.has_independent_targets and parameters.is_equality from parameters)
    group by subject_id
)

select
    n_votes,
    n_target,
    other_counts,
    count(*) as n_subjects,
    row_number() over (order by n_votes, n_target, other_counts) as distribution
from subjects
-- The counting holds only if one choice is right and all others score 0. Otherwise there is no curve.
where (select bool_and(all_subjects.is_all_or_nothing) from subjects as all_subjects)
group by n_votes, n_target, other_counts
