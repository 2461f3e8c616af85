-- One row per subject of the pool, with the rules that it violates and its sort key for the draw.
-- draw_key is the SHA-256 of the seed and the id, so it is independent of the machine, the row order and the votes.
with excluded_votes as (
    select
        subject_id,
        count(*) as n_excluded
    from screened_votes
    where outcome = 'excluded'
    group by subject_id
),

attributes as (
    select
        listed_subjects.subject_id,
        listed_subjects.target,
        leading_choices.n_votes,
        leading_choices.n_tied,
        targets.subject_id is not null as is_scorable,
        coalesce(excluded_votes.n_excluded, 0) as n_excluded,
        listed_strata.stratum as column_stratum,
        case when leading_choices.n_tied = 1 then leading_choices.choices[1] end as plurality_choice,
        -- Only the plurality choice must be a current label. Minority votes may have any label.
        list_has_all(
            (select list(vocabulary.label) from vocabulary where vocabulary.is_declared), split_labels(plurality_choice)
        )
        or not exists (select 1 from vocabulary where vocabulary.is_declared) as is_current
    from listed_subjects
    left join leading_choices on listed_subjects.subject_id = leading_choices.subject_id
    left join targets on listed_subjects.subject_id = targets.subject_id
    left join excluded_votes on listed_subjects.subject_id = excluded_votes.subject_id
    left join listed_strata on listed_subjects.subject_id = listed_strata.subject_id
),

evaluated_subjects as (
    select
        attributes.subject_id,
        attributes.target,
        attributes.n_votes,
        attributes.n_excluded / (attributes.n_excluded + attributes.n_votes) as excluded_share,
        case
            when selection.strata is null then 'all'
            when selection.strata = 'target' then attributes.target
            when selection.strata = 'plurality' then attributes.plurality_choice
            else attributes.column_stratum
        end as stratum,
        list_filter([
            if(attributes.n_votes is null, 'no_vote', null),
            if(not attributes.is_scorable, 'method', null),
            if(attributes.n_votes < selection.min_votes, 'min_votes', null),
            if(
                selection.unique_plurality and (attributes.n_tied > 1 or not attributes.is_current),
                'unique_plurality', null
            ),
            if(excluded_share >= selection.max_excluded_share, 'max_excluded_share', null),
            if(stratum is null, 'strata', null)
        ], lambda rule_name: rule_name is not null) as violated_rules,
        selection.waive_for_replacements as waived_rules,
        sha256(selection.seed || ':' || attributes.subject_id) as draw_key
    from attributes
    cross join selection
)

select
    * exclude (waived_rules),
    len(violated_rules) = 0 as is_eligible,
    list_has_all(waived_rules, violated_rules) as can_replace
from evaluated_subjects
