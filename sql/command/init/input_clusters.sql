-- One row per column of the targets that looks like a cluster, in the file's first rows.
-- Such a column gives each subject one value, and has at least three values, with two subjects or more for each on
-- average. It is no measurement, and does not just follow from the target. Columns of names come first.
with sample as (
    select
        unnest(from_json(getvariable('input_clusters'), '{
            "subjects": "varchar[]",
            "targets": "varchar[]",
            "columns": [{"name": "varchar", "cells": "varchar[]"}]
        }'))
),

sampled_columns as (
    select
        subjects,
        targets,
        generate_subscripts(columns, 1) as position,
        unnest(columns, max_depth := 2)  -- noqa: AL03
    from sample
),

all_cells as (
    select
        position,
        name,
        unnest(subjects) as subject,
        unnest(targets) as target,
        trim(unnest(cells)) as cell
    from sampled_columns
)

select name
from all_cells
where cell != '' and not is_missing_value(cell)
group by position, name
having
    count(distinct row(subject, cell)) = count(distinct subject)
    and count(distinct cell) between 3 and count(distinct subject) / 2
    and count(distinct row(target, cell)) > count(distinct target)
    and not bool_or(regexp_full_match(cell, '-?\d*\.\d*[1-9]\d*'))
order by bool_and(try_cast(cell as double) is not null), position
