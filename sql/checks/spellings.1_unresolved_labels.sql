-- One row per spelling whose label is ambiguous, undeclared or excluded.
with case_conflicts as (
    -- The targets and the votes both use two spellings that differ only in case.
    select list_sort(list(display_spelling)) as case_variants
    from (
        select
            label,
            normalize_label(spelling) as display_spelling
        from spellings
        where used_as != 'exclusion' and not exists (select 1 from vocabulary where is_declared)
        group by label, display_spelling
        having count(distinct used_as) = 2
    ) as shared_spellings
    group by label, lower(display_spelling)
    having count(*) > 1
),

shared_names as (
    select list_sort(list(distinct label)) as labels
    from vocabulary
    where not (is_declared and is_platform_id)
    group by if(is_declared, spelling, spelling_key)
    having count(distinct label) > 1
)

select
    if(used_as = 'target', 'targets', 'campaign') as file,
    spelling as cell,
    case
        when n_labels > 1
            then
                'the ' || used_as || ' ' || quote_value(spelling)
                || ' could be more than one label. Under [labels], list it as a spelling of the one it means'
        when n_labels = 0 and used_as = 'target'
            then
                'the target ' || quote_value(spelling)
                || ' is not in [labels]. Correct it, or add it there as a label or as another spelling'
        when
            used_as = 'target'
            and label in (select exclusions.label from spellings as exclusions where exclusions.used_as = 'exclusion')
            then
                'the target ' || quote_value(spelling) || ' is an excluded choice, so no vote could be correct.'
                || ' Exclude such subjects with [targets] drop'
    end as problem
from spellings
where problem is not null
union all
select
    'targets' as file,
    null as cell,
    'targets and votes both use ' || array_to_string(case_variants, ' and ')
    || '. Under [labels], declare them as two labels, or as one' as problem
from case_conflicts
union all
select
    'campaign' as file,
    null as cell,
    'the labels ' || array_to_string(labels, ' and ') || ' share a spelling or a survey id'
    || '. Under [labels], assign each spelling to one label' as problem
from shared_names
