-- One row per campaign that has targets: the score of always answering the majority class.
-- Where classes are uneven, that can beat the volunteers without a look at any subject.
-- Of several largest classes, it is the one that scores best.
select
    target,
    score
from majority_class
order by score desc, target asc
limit 1
