-- One row per campaign: how many rows the vote files hold, and how many excluded logins match none.
select
    count(*) as n_rows,
    {% if votes.exclude_volunteers %}
    (select count(*) from raw_excluded_volunteers)
    - (select count(*) from raw_volunteers where is_excluded_volunteer) as n_unmatched_names
    {% else %}
    0::bigint as n_unmatched_names
    {% endif %}
from raw_rows
