-- One row per baseline, with its score from 0 to 1.
-- Each "order by" fixes the order of the additions, so that the last digit is deterministic.

-- The mean of the subjects' means. Pooling the votes would let subjects with many votes weigh more:
-- 9 right of 10 on one subject and 0 of 2 on another is 45%, not 9/12.
select
    'average_volunteer' as baseline,
    avg(score order by subject_id) as score
from subject_scores
union all
select
    'volunteer_plurality' as baseline,
    avg(score order by subject_id) as score
from subject_pluralities
union all
-- The exact expected score when the targets are shuffled among the subjects. Exact match scores
-- only a subject that the shuffle gives its own class, so this is Σ p², p being each class's share. It is
-- not 1 / number of options: 90 subjects of one class and 10 of another give 0.81 + 0.01 = 82%.
-- Another scorer adds the pairs of different classes, each times its score.
select
    'permutation_reference' as baseline,
    sum(
        actual.frequency * shuffled.frequency * class_pair_scores.score
        order by actual.frequency, shuffled.frequency, class_pair_scores.score
    ) as score
from target_frequencies as actual
inner join class_pair_scores on actual.target = class_pair_scores.expected
inner join target_frequencies as shuffled on class_pair_scores.given = shuffled.target
