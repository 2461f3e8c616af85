-- One row per most frequent target class, with the score of always answering it.
with largest_classes as (
    select target from target_frequencies
    qualify rank() over (order by n_subjects desc) = 1
)

select
    largest_classes.target,
    sum(classes.frequency * class_pair_scores.score order by classes.target) as score
from largest_classes
inner join class_pair_scores on largest_classes.target = class_pair_scores.given
inner join target_frequencies as classes on class_pair_scores.expected = classes.target
group by largest_classes.target
order by largest_classes.target
