-- One row per invalid row of the review sheet.
select
    'review' as file,
    coalesce(reviews.subject_id, reviews.decision) as cell,
    case
        when reviews.subject_id is null then 'a row has no subject id. Fill it in, or delete the row'
        when is_rounded(reviews.subject_id)
            then
                'a spreadsheet rounded the subject id ' || reviews.subject_id
                || '. Copy the ids from cohort.csv, as text'
        when reviews.decision not in ('approve', 'reject')
            then 'the decision ' || quote_value(reviews.decision) || ' is unknown. Write approve or reject'
        when
            count(distinct reviews.decision) over (partition by reviews.subject_id) > 1
            or count(distinct reviews.target) over (partition by reviews.subject_id) > 1
            then 'the rows for subject ' || reviews.subject_id || ' conflict. Keep one'
        when reviews.decision = 'reject' then null
        when not reviews.is_all_known and len(parameters.labels) > 0
            then 'the target ' || quote_value(reviews.target) || ' is not in [labels]. Correct it, or add it there'
        when reviews.target != listed_subjects.target
            then
                'subject ' || reviews.subject_id || ' has the target ' || reviews.target || ' here, but '
                || listed_subjects.target || ' in the pool. Correct one of them, or reject the subject'
    end as problem
from reviews
left join listed_subjects on reviews.subject_id = listed_subjects.subject_id
cross join parameters
qualify problem is not null
