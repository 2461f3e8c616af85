-- One row per human baseline or run, and target class: its mean score on the subjects of that class.
select
    confusion.scorer,
    confusion.target,
    target_frequencies.n_subjects,
    sum(confusion.score * confusion.share order by confusion.choice) as score
from confusion
inner join target_frequencies on confusion.target = target_frequencies.target
group by confusion.scorer, confusion.target, target_frequencies.n_subjects
order by confusion.scorer, confusion.target
