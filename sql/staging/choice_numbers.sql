-- One row per choice in the cohort's rows, with its integer key for screening.
with choices as (
    select distinct choice, is_excluded from raw_choices
    {% if takes_sets %}
    union
    select choice, false as is_excluded from raw_joined_votes
    {% endif %}
)

select
    row_number() over (order by choice)::integer as choice_no,
    choice,
    is_excluded
from choices
where choice is not null
