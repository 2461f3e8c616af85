-- One row per label that a model is offered: those that [labels] declares or, without it, the targets.
-- The targets alone would give the model an easier choice than the volunteers had. So if over 5% of the votes
-- are for other choices, those are offered too, but for any that was chosen only once.
-- Excluded choices are not on offer. The order is alphabetical, which says nothing of how common a label is.
with other_choices as (
    select
        choice as label,
        n_votes
    from scored_choices
    where
        choice not in (select vocabulary.label from vocabulary)
        and not exists (select 1 from vocabulary where vocabulary.is_declared)
    qualify sum(n_votes) over () > (select sum(all_choices.n_votes) / 20 from scored_choices as all_choices)
),

labels as (
    select label from vocabulary
    union
    select label from other_choices
    where n_votes > 1 or not exists (select 1 from vocabulary)
)

select label from labels
where label not in (select spellings.label from spellings where spellings.used_as = 'exclusion')
order by try_cast(label as double), lower(label), label
