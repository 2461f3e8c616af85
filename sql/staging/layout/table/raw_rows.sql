-- One row per non-empty row of the vote tables, with an integer key for each text value.
select
    raw_subjects.subject_key,
    raw_cells.answer_id,
    raw_logins.person_key,
    coalesce(raw_vote_ids.id, lines.vote_id) as vote_id,
    lines.row_no
from raw_vote_lines as lines
inner join raw_subjects on lines.subject is not distinct from raw_subjects.subject
inner join raw_cells
    on
        lines.answer is not distinct from raw_cells.answer
        and lines.is_rejected = raw_cells.is_rejected
        {% if vote_filters %}
        and lines.filter_values is not distinct from raw_cells.filter_values
        {% endif %}
left join raw_logins on lines.login = raw_logins.login
left join raw_vote_ids on lines.non_numeric_id = raw_vote_ids.non_numeric_id
where not is_empty_row(raw_subjects.subject_id, lines.answer, lines.vote_id, lines.non_numeric_id)
