-- One row per header row among the votes. In the rows below it, the choice column may hold a login.
with header_cells as materialized (
    select answer as cell from raw_cells
    where is_column_name(answer, getvariable('votes_header'))
    union
    select login as cell from raw_logins
    where is_column_name(login, getvariable('votes_header'))
),

candidate_lines as materialized (
    select raw_vote_lines.* from raw_vote_lines
    semi join header_cells on raw_vote_lines.answer = header_cells.cell
    union all
    select raw_vote_lines.* from raw_vote_lines
    semi join header_cells on raw_vote_lines.login = header_cells.cell
)

select
    'votes' as file,
    answer as cell,
    describe_header_row() as problem
from candidate_lines
-- One match may be a coincidence: both a choice and a column can be called "other".
where list_unique(list_filter(
    split_cells(subject) || [answer, login, non_numeric_id],
    lambda row_cell: is_column_name(row_cell, getvariable('votes_header'))
)) > 1
