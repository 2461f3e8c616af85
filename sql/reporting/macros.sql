-- How the page marks a score. Only one above 1/2 counts as right, so a two-way tie does not.
create macro grade_score(subject_score) as
case when subject_score > 0.5 then 'right' when subject_score > 0 then 'partial' when subject_score = 0
then 'wrong' end;

-- The figures of a notice that lists names: the eight with the largest counts, and how many others there are.
-- It is an aggregate.
create macro summarize_counts(item_name, item_count) as
to_json({
    'items': list({ 'name': item_name, 'count': item_count } order by item_count desc, item_name asc)[:8],
    'n_others': greatest(0, count(*) - 8)
});

-- The figures of a notice about another way to count the votes, from one row per human baseline. It is an aggregate.
create macro list_baseline_scores(baseline_name, baseline_score, score_change) as
coalesce(
    list({ 'baseline': baseline_name, 'score': baseline_score, 'change': score_change } order by baseline_name), []
);
