-- The scorer, for volunteers and models alike: 1 for the target, else 0. Every score goes through it.
-- Staging has resolved the spellings, so this is strict equality. A blank answer scores 0.
-- A scorer gives an integer or a decimal, never a double, so that its sums are exact.
create macro score(given, expected) as coalesce(given = expected, false)::integer;
