-- One row per spelling of a subject in the vote files, with its normalized id. 123 and 123.0 share an id.
select
    row_number() over ()::integer as subject_key,
    subject,
    build_subject_id(subject) as subject_id
from (select distinct raw_vote_lines.subject from raw_vote_lines) as distinct_subjects
