-- One row per table that is empty because the campaign's method, scorer or settings give it no meaning, with why.
with table_groups as (
    select
        *,
        [
            'target_frequencies', 'unchosen_targets', 'class_accuracy', 'confusion', 'majority_class', 'majority_score',
            'sensitivity'
        ] as target_tables,
        ['subject_pluralities', 'weighted_pluralities', 'weighted_score', 'disputed_subjects', 'crowd_curve']
        as plurality_tables
    from parameters
),

causes as (
    select
        unnest(target_tables || plurality_tables) as name,
        method || ' has no targets' as cause
    from table_groups
    where not has_targets
    union all
    select
        unnest(plurality_tables) as name,
        'under ' || method || ' the plurality is the target' as cause
    from table_groups
    where has_targets and not has_independent_targets
    union all
    select
        'crowd_curve' as name,
        'its counting needs one right choice a subject, and the scorer ' || scorer || ' credits others too' as cause
    from table_groups
    where has_independent_targets and not is_equality
    {% if not has_subgroups %}
    union all
    select
        'subgroup_scores' as name,
        '[targets] columns.subgroup names no column' as cause
    {% endif %}
)

select * from causes
order by name
