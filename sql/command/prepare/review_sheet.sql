-- One row per subject that awaits review and is not on the sheet yet.
-- The order uses a separate seed, so that it reveals neither the stratum nor the rank in the draw.
-- Of these columns, a blind sheet shows only subject_id and images.
select
    cohort.subject_id,
    cohort.images,
    cohort.stratum,
    string_agg(
        choice_counts.choice || ' ' || choice_counts.n_votes, ', '
        order by choice_counts.n_votes desc, choice_counts.choice asc
    ) as votes
from cohort
inner join choice_counts on cohort.subject_id = choice_counts.subject_id
cross join selection
where cohort.decision is null and cohort.subject_id not in (select reviews.subject_id from reviews)
group by cohort.subject_id, cohort.images, cohort.stratum, selection.seed
order by sha256(selection.seed || ':review:' || cohort.subject_id)
