-- One row per campaign that does not set `repeats`, and whose repeats have blank ids, so that their effect is unknown.
select
    'campaign' as file,
    null as cell,
    'there are repeat votes, by one volunteer on one subject (' || summary.n_repeat_votes || '), and their ids are'
    || ' blank. Under [votes], set columns.id = "" to use the order of the rows, or repeats = "keep" to count every'
    || ' vote' as problem
from summary
cross join parameters
where
    parameters.needs_decisions and parameters.repeats is null
    and summary.n_repeat_votes > 0 and not exists (select 1 from repeat_effect)
