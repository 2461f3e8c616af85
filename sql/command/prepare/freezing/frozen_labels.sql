-- One row per label that the frozen campaign can declare, if the pool declares none.
-- The pool's other targets can determine how a cell is parsed: that NA is a choice, or that Sp. is not Sp.
with labels as (
    select label from vocabulary
    union
    select unnest(split_labels(target)) as label from cohort
    where target is not null
)

select label from labels
where not exists (select 1 from vocabulary where vocabulary.is_declared)
order by label
