-- One row per listed subject of the cohort, whether or not it has a vote.
-- Rows that agree are merged; a check fails on rows that conflict.
-- Images keep their order within a row. A subject's rows are sorted by their image cell.
with images as (
    select
        subject_id,
        flatten(list(parse_images(image) order by image)) as images
    from (select distinct subject_id, image from raw_targets where passes_filters and image is not null) as cells
    group by subject_id
),

subject_targets as (
    select
        raw_targets.subject_id,
        min(choices.label) as target
    from raw_targets
    left join raw_target_choices as choices on raw_targets.spelling = choices.spelling
    where raw_targets.passes_filters
    group by raw_targets.subject_id
)

select
    subject_targets.*,
    coalesce(images.images, []) as images
from subject_targets
left join images on subject_targets.subject_id = images.subject_id
