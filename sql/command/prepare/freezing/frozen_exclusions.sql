-- One row per exclusion that the frozen campaign keeps: those declared, or cast on the cohort.
-- Any other would match no frozen vote, and be reported as a misspelling.
select spelling
from spellings
where
    used_as = 'exclusion'
    and (
        label in (select vocabulary.label from vocabulary where vocabulary.is_declared)
        {% if takes_sets %}
        or label in (
            select unnest(raw_choices.labels) from raw_choices
            where raw_choices.answer_id in (
                select raw_votes.answer_id from raw_votes
                semi join cohort on raw_votes.subject_id = cohort.subject_id
            )
        )
        {% endif %}
        or label in (
            select screened_votes.choice from screened_votes
            semi join cohort on screened_votes.subject_id = cohort.subject_id
            where screened_votes.outcome != 'other_workflow'
        )
    )
order by spelling
