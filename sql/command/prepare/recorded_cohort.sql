-- One row per subject that an earlier run drew.
select
    normalize_cell(subject_id) as subject_id,
    normalize_cell(stratum) as stratum,
    try_cast(round as integer) as round,
    normalize_cell(replaces) as replaces,
    normalize_cell(decision) as decision,
    normalize_cell(target) as target,
    normalize_cell(reason) as reason
from cohort_lines
where normalize_cell(cohort_lines.subject_id) is not null
