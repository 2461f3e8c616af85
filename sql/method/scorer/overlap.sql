-- The scorer for sets of labels, with partial credit: their intersection over their union (Jaccard's index).
-- Fox and Deer scores 1/2 against Fox alone, and 1/3 against Fox and Hare. A blank answer scores 0.
-- It gives a decimal, never a double, so that its sums are exact.
create macro score(given, expected) as
case
    when given = expected then 1
    when given is null or expected is null then 0
    else
        len(list_intersect(split_labels(given), split_labels(expected)))
        / list_unique(split_labels(given) || split_labels(expected))
end::decimal(18, 17);
