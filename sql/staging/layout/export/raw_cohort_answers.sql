-- One row per answer_id in raw_votes. Answers on other subjects affect no spelling or check.
select * from (
    {% include "staging/layout/export/_interpreted_answers.sql" %}
) as answers
where answer_id in (select raw_votes.answer_id from raw_votes)
