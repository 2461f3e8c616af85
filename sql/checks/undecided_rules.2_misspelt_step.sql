-- One row per target off the scale that is spelt like a step which no vote or target uses: "medium" beside "med".
-- The adjacent steps would score 0 against it. Like the other check here, it lets a stored result verify.
{% if scorer.scale %}
with unused_steps as (
    select unnest(scale) as step from parameters
    except
    select choice from scored_choices
    except
    select target from target_frequencies
),

pairs as (
    select
        off_scale_labels.label,
        unused_steps.step,
        strip_punctuation(off_scale_labels.label) as label_key,
        strip_punctuation(unused_steps.step) as step_key
    from off_scale_labels
    cross join unused_steps
    where
        off_scale_labels.label in (select target_frequencies.target from target_frequencies)
        and not exists (select 1 from vocabulary where vocabulary.is_declared)
)

select
    'campaign' as file,
    null as cell,
    'the target ' || quote_value(label) || ' is not on the scale, and nothing uses the step ' || quote_value(step)
    || '. If they mean the same, write that step under [scorer] as ' || quote_value(label)
    || '. If they differ, declare all the labels under [labels]' as problem
from pairs
where
    is_similar(label_key, step_key, 4) or is_similar(step_key, label_key, 4)
    or (regexp_full_match(step_key, '\pL{3,}') and starts_with(label_key, step_key))
    or (regexp_full_match(label_key, '\pL{3,}') and starts_with(step_key, label_key))
{% endif %}
