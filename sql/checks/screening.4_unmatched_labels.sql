-- One row per exclusion or target that would turn correct or excluded votes into wrong ones.
with voted_labels as (
    select
        unnest(split_labels(choice)) as choice,
        outcome
    from outcome_counts
    {% if takes_sets %}
    union all
    -- An excluded label that was removed from a larger set is in no choice, but its exclusion did match.
    select
        label as choice,
        'excluded' as outcome
    from spellings
    where
        used_as = 'vote'
        and label in (select exclusions.label from spellings as exclusions where exclusions.used_as = 'exclusion')
    {% endif %}
),

voted_choices as (
    select
        choice,
        strip_punctuation(choice) as stripped_choice,
        choice in (select vocabulary.label from vocabulary where vocabulary.is_declared) as is_declared,
        bool_or(outcome = 'retained') as is_retained,
        bool_or(outcome in ('retained', 'excluded')) as is_counted
    from voted_labels
    where outcome != 'other_workflow' and choice is not null
    group by choice
),

unmatched as (
    select
        *,
        strip_punctuation(label) as stripped_label,
        label in (select vocabulary.label from vocabulary where vocabulary.is_declared) as is_declared
    from spellings
    where
        used_as != 'vote'
        and label not in (select voted_choices.choice from voted_choices where voted_choices.is_counted)
),

label_errors as (
    select
        used_as,
        spelling,
        1 as priority,
        'no vote is ' || quote_value(spelling) || ', which [votes] exclude lists. Choices found: '
        || coalesce((select array_to_string(list_sort(list(choice))[:30], ', ') from voted_choices), 'none')
        || '. Correct it, or remove it if nobody chose it' as problem
    from unmatched
    -- It is valid for a declared label to have no vote.
    where not is_declared and used_as = 'exclusion' and label not in (select voted_choices.choice from voted_choices)
    union all
    select
        unmatched.used_as,
        unmatched.spelling,
        2 as priority,
        'no vote is the ' || unmatched.used_as || ' ' || quote_value(unmatched.spelling)
        || ', but some are ' || quote_value(voted_choices.choice)
        || '. If they are one label, write it under [labels] as ' || quote_value(unmatched.label) || ' = ['
        || quote_value(voted_choices.choice) || '], with the other labels; if not, declare both there' as problem
    from unmatched
    inner join voted_choices
        on
            is_similar(unmatched.stripped_label, voted_choices.stripped_choice, 4)
            or rtrim(unmatched.label, '.') = voted_choices.choice  -- too short for is_similar, as in "cat."
            or replace(unmatched.label, ',', '.') = replace(voted_choices.choice, ',', '.')
    where voted_choices.is_retained and not (voted_choices.is_declared and unmatched.is_declared)
    union all
    select
        used_as,
        spelling,
        2 as priority,
        'no vote is the target ' || quote_value(spelling) || ', which may denote a missing value.'
        || ' Fill it in, or list it with the other labels under [labels]' as problem
    from unmatched
    where not is_declared and used_as = 'target' and is_placeholder(label)
)

select
    if(used_as = 'target', 'targets', 'campaign') as file,
    spelling as cell,
    problem
from label_errors
qualify priority = min(priority) over ()
