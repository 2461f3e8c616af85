-- One row per id without vowels that may or may not be the same choice as another.
select
    'campaign' as file,
    null as cell,
    'the survey choice ' || old_id || ' may be ' || array_to_string(candidates, ' or ')
    || ' without its vowels, as in surveys from before 2017. Under [labels], list it as a spelling'
    || ' of the label that it means, or declare each as a separate label' as problem
from old_survey_ids
where not is_resolved
