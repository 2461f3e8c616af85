-- One row per active rule: how many subjects it was the first to remove, and how many remain.
with rules as (
    select
        unnest([
            (0, 'pool', 'subjects in the pool'),
            (1, 'no_vote', 'no retained vote'),
            (2, 'method', if(parameters.has_independent_targets, null, 'not scored by ' || parameters.method)),
            (3, 'min_votes', 'fewer than ' || selection.min_votes || ' votes'),
            (4, 'unique_plurality', if(selection.unique_plurality, 'tied, or won by a retired choice', null)),
            (5, 'max_excluded_share', 'excluded share of ' || selection.max_excluded_share || ' or more'),
            (6, 'strata', 'no ' || selection.strata || ' to stratify by')
        ]::struct(rule_index integer, rule varchar, meaning varchar)[], max_depth := 2)
    from selection
    cross join parameters
)

select
    rules.rule,
    rules.meaning,
    count(eligibility.subject_id) as n_removed,
    ((select count(*) from listed_subjects) - sum(n_removed) over (order by rules.rule_index))::bigint as n_left
from rules
left join eligibility on rules.rule = eligibility.violated_rules[1]
where rules.meaning is not null
group by rules.rule_index, rules.rule, rules.meaning
order by rules.rule_index
