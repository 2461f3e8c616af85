-- One row per non-empty row of the exports, with an integer key for each text value.
select
    raw_subjects.subject_key,
    raw_cells.answer_id,
    raw_logins.person_key,
    lines.vote_id,
    null::bigint as row_no,  -- an export's ids give the order of its votes
    lines.created_at
from raw_vote_lines as lines
inner join raw_subjects on lines.subject is not distinct from raw_subjects.subject
inner join raw_cells
    on
        lines.answer is not distinct from raw_cells.cell
        and lines.workflow is not distinct from raw_cells.workflow
        and lines.workflow_version is not distinct from raw_cells.workflow_version
        and lines.is_gold = raw_cells.is_gold
        and lines.live_flag is not distinct from raw_cells.live_flag
left join raw_logins on lines.login = raw_logins.login
where not is_empty_row(raw_subjects.subject_id, lines.answer, lines.vote_id, lines.non_numeric_id)
