-- The possible outcomes of an input row, in the order in which screening tries them. The ledger and the
-- type `outcome` both come from this list, so an outcome that it lacks fails the cast in screening.
create macro list_outcomes() as table
    select * from (
        values
        ('not_in_cohort', 'about a subject outside the cohort'),
        ('several_subjects', 'about several subjects at once'),
        ('other_workflow', 'from another workflow'),
        ('filtered', 'left out by one of the campaign''s filters'),
        ('duplicate', 'the same classification again'),
        ('gold_standard', 'an expert''s gold-mode vote'),
        ('no_answer', 'the task was skipped or not reached'),
        ('unreadable', 'the answer is not a label'),
        ('several_choices', 'more than one choice'),
        ('excluded', 'a choice that the campaign excludes'),
        ('repeat', 'a volunteer''s later vote on the same subject'),
        ('retained', 'scored')
    ) as outcomes (name, meaning);

create type outcome as enum (select name from list_outcomes());  -- noqa: PRS, CV07
