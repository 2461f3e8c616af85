-- The scorer for ordered labels: 1 for the target, or for a label that is at most `steps` from it on the scale.
-- On the scale 1, 2, 4, 8 with one step, 2 and 8 both score 1 against the target 4, and 1 scores 0.
-- A label off the scale, such as "no reading", has no index, and matches only itself.
create macro get_scale_index(label) as list_position([{{ scorer.scale | map("literal") | join(", ") }}], label);

create macro score(given, expected) as
coalesce(
    given = expected or abs(get_scale_index(given) - get_scale_index(expected)) <= {{ scorer.steps }}, false
)::integer;
