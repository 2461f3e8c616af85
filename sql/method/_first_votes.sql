-- Of a volunteer's otherwise retained votes on a subject, only the first stays: the one with the lowest vote id or,
-- in a table without ids, the earliest row.
with first_votes as (
    select
        subject_no,
        volunteer,
        min(coalesce(vote_id, row_no)) as position
    from screened
    where outcome = 'retained'
    group by subject_no, volunteer
    having count(*) > 1
)

select
    screened.* replace (
        case
            when screened.outcome = 'retained' and coalesce(screened.vote_id, screened.row_no) > first_votes.position
                then 'repeat'::outcome
            else screened.outcome
        end as outcome
    )
from screened
left join first_votes on screened.subject_no = first_votes.subject_no and screened.volunteer = first_votes.volunteer
