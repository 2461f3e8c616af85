-- The scorer for sets of labels, all or nothing: 1 if the two sets are equal, else 0.
-- Staging writes every set in one form, sorted and with no label twice, so this is strict equality.
-- Fox and Deer scores 1 against Deer and Fox, and 0 against Fox alone.
create macro score(given, expected) as coalesce(given = expected, false)::integer;
