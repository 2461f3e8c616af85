-- One row per label among the scored votes and targets that is not on the scorer's scale, if it has one.
with labels as (
    select choice as label from scored_choices
    union
    select target as label from target_frequencies
)

select labels.label
from labels
cross join parameters
where len(parameters.scale) > 0 and not list_contains(parameters.scale, labels.label)
order by labels.label
