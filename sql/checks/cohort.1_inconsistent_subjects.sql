-- One row per subject on which the review sheet, the cohort file and the pool are inconsistent.
select
    'review' as file,
    subject_id as cell,
    'subject ' || subject_id || ' was never drawn.'
    || ' Correct its id, or move this sheet if it belongs to another draw' as problem
from reviews
where subject_id not in (select drawn.subject_id from drawn)
union all
select
    'review' as file,
    cohort.subject_id as cell,
    'subject ' || cohort.subject_id || case
        when cohort.subject_id in (select drawn.replaces from drawn)
            then ' was rejected and has been replaced. Set its decision back to reject'
        when cohort.subject_id not in (select targets.subject_id from targets)
            then ' cannot be scored on this pool''s votes. Use the export that it was drawn from, or reject it'
        when cohort.decision = 'approve' and cohort.target is null and parameters.has_independent_targets
            then ' is approved but has no target. Fill it in'
    end as problem
from cohort
cross join parameters
where problem is not null
