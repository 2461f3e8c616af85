-- One row per distinct row of the expert's sheet, with the target's spelling resolved.
with cells as (
    select distinct
        normalize_id(subject) as subject_id,
        build_spelling_key(decision) as decision,
        normalize_cell(target) as spelling,
        normalize_cell(reason) as reason
    from review_lines
),

known_labels as (select * from vocabulary),

resolved_choices as (
    {% include "staging/_resolved_choices.sql" %}
)

select
    cells.subject_id,
    case cells.decision
        when 'approved' then 'approve'
        when 'rejected' then 'reject'
        else cells.decision
    end as decision,
    resolved_choices.choice as target,
    resolved_choices.is_all_known,
    cells.reason
from cells
left join resolved_choices on cells.spelling = resolved_choices.spelling
where coalesce(cells.subject_id, cells.decision, cells.spelling) is not null
