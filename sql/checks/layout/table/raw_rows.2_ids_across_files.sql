-- One row per vote id that has different choices in different files.
{% if has_several_vote_files %}
with by_file as (
    select
        coalesce(lines.vote_id::varchar, lines.non_numeric_id) as id,
        min(lines.vote_id) as vote_id,
        list_sort(list(distinct build_spelling_key(lines.answer))) as choices
    from raw_vote_lines as lines
    {% if vote_filters %}
    where lines.filter_values in (
        select raw_cells.filter_values from raw_cells
        semi join raw_answers on raw_cells.answer_id = raw_answers.answer_id and raw_answers.passes_filters
    )
    {% endif %}
    group by id, lines.file_no
)

select
    'votes' as file,
    min(vote_id)::varchar as cell,
    'one vote id has different choices in two files, so it does not identify a vote.'
    || ' If the files do not overlap, set [votes] columns.id = ""' as problem
from by_file
where not is_placeholder(id)
group by id
having count(distinct choices) > 1
{% endif %}
