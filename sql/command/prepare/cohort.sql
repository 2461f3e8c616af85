-- One row per subject of the current cohort (drawn and not rejected), with its images.
with exported_images as (
    select
        normalize_id(subject) as subject_id,
        parse_images(min(locations)) as images
    from subject_export_lines
    where normalize_id(subject) in (select drawn.subject_id from drawn)
    group by subject_id
)

select
    drawn.*,
    subgroups.subgroup,
    clusters.cluster,
    if(len(listed_subjects.images) > 0, listed_subjects.images, coalesce(exported_images.images, [])) as images
from drawn
left join listed_subjects on drawn.subject_id = listed_subjects.subject_id
left join subgroups on drawn.subject_id = subgroups.subject_id
left join clusters on drawn.subject_id = clusters.subject_id
left join exported_images on drawn.subject_id = exported_images.subject_id
where drawn.decision is distinct from 'reject'
order by drawn.subject_id
