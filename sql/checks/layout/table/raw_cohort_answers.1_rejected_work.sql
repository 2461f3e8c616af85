-- One row per campaign that would score work which Mechanical Turk's requester rejected.
select
    'votes' as file,
    'Rejected' as cell,
    'the AssignmentStatus of ' || count(*) || ' of the cohort''s rows is Rejected. Under [votes], set'
    || ' drop = { AssignmentStatus = "Rejected" } to exclude them, or'
    || ' keep = { AssignmentStatus = ["Approved", "Submitted", "Rejected"] } to score them' as problem
from raw_votes
semi join raw_cohort_answers as answers
    on raw_votes.answer_id = answers.answer_id and answers.is_rejected and answers.passes_filters
having count(*) > 0
