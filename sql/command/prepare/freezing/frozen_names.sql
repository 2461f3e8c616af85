-- One row per volunteer, with their pseudonym in the frozen votes.
select
    *,
    if(is_anonymous, 'anonymous ', 'volunteer ') || volunteer as name
from raw_volunteers
