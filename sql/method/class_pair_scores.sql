-- One row per pair of classes to which the scorer gives more than 0, with that score.
-- Under exact match, that is each class with itself. The classes are the targets.
-- Under leave_one_out they are the choices, unless those are sets; see tier_scores.
with classes as materialized (
    {% if has_targets or takes_sets %}
    select target as class from target_frequencies
    {% else %}
    select choice as class from choice_numbers
    {% endif %}
),

-- Free-text answers can make billions of pairs, so join_key skips the pairs that must score 0.
candidates as (
    {% if takes_sets %}
    select
        class,
        unnest(split_labels(class)) as join_key
    from classes
    {% else %}
    select
        classes.class,
        case when count(*) over () > 1000 and parameters.is_equality then classes.class else '' end as join_key
    from classes
    cross join parameters
    {% endif %}
),

pairs as (
    select{{ " distinct" if takes_sets else "" }}
        given_classes.class as given,
        expected_classes.class as expected
    from candidates as given_classes
    inner join candidates as expected_classes on given_classes.join_key = expected_classes.join_key
)

select
    given,
    expected,
    score(given, expected) as score
from pairs
where score(given, expected) > 0
