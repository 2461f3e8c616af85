-- One row per campaign whose table seems to have a row for each label of a set, and no ids to join them by.
-- If the rows were scored separately, a volunteer who correctly saw a fox and a deer would be wrong twice.
with multi_row_votes as (
    select subject_id
    from screened_votes
    where outcome = 'retained' and vote_id is null and volunteer is not null
    group by subject_id, volunteer
    having min(choice) != max(choice)
)

select
    'votes' as file,
    min(subject_id) as cell,
    'one volunteer has different choices for subject ' || min(subject_id) || ' on separate rows, which may be parts'
    || ' of one set. Add a column vote_id that is the same on the rows of one vote, or put each set in one cell'
    as problem
from multi_row_votes
having count(*) > 0 and not exists (select 1 from choice_numbers where len(split_labels(choice_numbers.choice)) > 1)
