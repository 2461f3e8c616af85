-- The rows of a CTE named screened, under the campaign's `repeats` setting.
{% if votes.repeats == "first" %}
select * from (
    {% include "method/_first_votes.sql" %}
) as first_votes
{% else %}
select * from screened
{% endif %}
