-- One row per scored choice outside the vocabulary (without [labels]: that is no target).
-- These are retired choices, or spellings that the campaign should declare.
select
    choice,
    n_votes
from scored_choices
where
    choice not in (select vocabulary.label from vocabulary)
    and exists (select 1 from vocabulary)
order by n_votes desc, choice asc
