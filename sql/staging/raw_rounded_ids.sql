-- One row per subject with a vote id that a spreadsheet rounded.
select
    subject,
    min(non_numeric_id) as vote_id
from raw_vote_lines
where case when non_numeric_id is not null then is_rounded(normalize_id(non_numeric_id)) end
group by subject
