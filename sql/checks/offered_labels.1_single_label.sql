-- One row per campaign that would offer a model only the correct label.
select
    'campaign' as file,
    null as cell,
    'a model would be offered only ' || quote_value(min(label))
    || '. List the task''s options under [labels]' as problem
from offered_labels
having count(*) = 1
