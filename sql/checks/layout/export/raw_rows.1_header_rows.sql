-- One row per header row among the votes that has the columns in another order.
-- An identical header is harmless: the ids reveal any duplicates, and the header row matches no subject.
select
    'votes' as file,
    non_numeric_id as cell,
    describe_header_row() as problem
from raw_vote_lines
where case
    when non_numeric_id is not null
        then is_column_name(non_numeric_id, getvariable('votes_header')) and not is_identical_header
end
