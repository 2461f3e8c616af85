-- One row per volunteer that exclude_volunteers lists, with their pseudonym in the frozen votes.
select name
from frozen_names
where is_excluded_volunteer
order by name
