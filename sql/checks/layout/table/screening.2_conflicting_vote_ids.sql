-- One row per vote id that does not identify exactly one vote.
select
    'votes' as file,
    vote_id::varchar as cell,
    case
        when min(subject_id) != max(subject_id)
            then 'one vote id is on subjects ' || min(subject_id) || ' and ' || max(subject_id)
        when count(distinct volunteer) filter (where not is_anonymous) > 1
            then 'one vote id is on the votes of two volunteers'
        -- Duplicates of a vote for several choices would have each choice equally often.
        when count(volunteer) = 0 and count(choice) % greatest(count(distinct choice), 1) != 0
            then 'one vote id is on rows that are neither duplicates nor one vote for several choices'
    end
    || '. Set [votes] columns.id to a column that identifies a vote, or to ""' as problem
from screened_votes
where outcome != 'filtered' and vote_id in (select shared_vote_ids.vote_id from shared_vote_ids)
group by vote_id
having problem is not null
{% if votes.repeats == "first" %}
union all
select
    'votes' as file,
    subject_id as cell,
    'a vote on subject ' || subject_id || ' has no id, so repeats = "first" cannot order the votes.'
    || ' Fill in the ids, or set [votes] columns.id = "" to use the order of the rows' as problem
from screening
inner join subject_numbers on screening.subject_no = subject_numbers.subject_no
where outcome = 'retained' and volunteer is not null and vote_id is null and row_no is null
{% endif %}
