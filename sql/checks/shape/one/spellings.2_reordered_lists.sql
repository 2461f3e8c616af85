-- One row per list that targets or votes write in several orders, each of which would be a separate label.
with lists as (
    select distinct label from spellings
    where starts_with(label, '[') and regexp_matches(label, '^\[[''"].*,')
)

select
    'campaign' as file,
    null as cell,
    min(label) || ' and ' || max(label) || ' would be two labels. If they are one set, choose name = "same_set" or'
    || ' "overlap" under [scorer]; if not, declare both under [labels]' as problem
from lists
where label not in (select vocabulary.label from vocabulary where vocabulary.is_declared)
group by list_sort(regexp_extract_all(label, '\w+'))
having count(*) > 1
