"""`prepare`: draw a cohort from a pool, have it reviewed, and freeze it."""
