-- One row per number of votes k that the crowd curve draws, from 0 up.
-- It stops at --max-crowd, or at the most votes that any subject has.
select unnest(generate_series(0, least(max(n_votes), getvariable('max_crowd')::bigint))) as k
from vote_distributions
having count(*) > 0
