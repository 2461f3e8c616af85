"""A worked example for each rule of sql/method/, and mutation tests that show that the examples detect a change."""

import random

import pytest

import zoobench_duck
from tests import reference
from tests.conftest import approx_exact, compute_scores, query_column, query_rows
from tests.exports import build_question, build_row, build_survey
from tests.made_up import write_rows


def test_the_average_is_the_mean_of_subject_means(create_campaign):
    directory = create_campaign({1: "AAAAAAAAAB", 2: "BB"}, {1: "A", 2: "A"})
    assert compute_scores(directory).average_volunteer == approx_exact(0.45)


def test_a_tie_scores_its_expected_value(create_campaign):
    directory = create_campaign({1: "AABB", 2: "BACD", 3: "BBCCA"}, {1: "A", 2: "A", 3: "A"})
    assert query_column(directory, "select score from subject_pluralities order by subject_id") == [0.5, 0.25, 0]
    assert zoobench_duck.compute(directory)["n_tied_subjects"] == 3


def test_a_retired_choice_is_retained_as_a_distinct_label(create_campaign):
    votes = {1: ["Blip", "OLD", "OLD"], 2: ["OLD", "None of the Above"]}
    labels_toml = '[labels]\nBlip = []\n"None of the Above" = []'
    result = zoobench_duck.compute(create_campaign(votes, {1: "Blip", 2: "None of the Above"}, suffix_toml=labels_toml))
    scores = compute_scores(result)
    assert scores.average_volunteer == approx_exact(5 / 12)
    assert scores.volunteer_plurality == approx_exact(1 / 4)
    assert result["unknown_choices"] == {"OLD": 3}


def test_an_excluded_choice_affects_neither_average_nor_plurality(create_campaign):
    scores = compute_scores(create_campaign({1: "AABXXX"}, {1: "A"}, votes_toml='exclude = ["X"]'))
    assert scores.average_volunteer == approx_exact(2 / 3)
    assert scores.volunteer_plurality == approx_exact(1)


def test_the_permutation_reference_is_the_sum_of_squared_shares(create_campaign):
    targets = {0: "B"} | dict.fromkeys(range(1, 10), "A")
    votes = {subject: "B" * (20 - subject) for subject in targets}
    assert compute_scores(create_campaign(votes, targets)).permutation_reference == approx_exact(0.82)


def test_a_dropped_subject_is_excluded_from_every_score(create_campaign):
    directory = create_campaign(
        {1: "A", 2: "X"}, {1: "A", 2: "B", 3: "B"}, votes_toml='exclude = ["X"]', targets_toml='unvoted = "drop"'
    )
    result = zoobench_duck.compute(directory)
    assert (compute_scores(result), result["n_subjects"], result["n_dropped_subjects"]) == ((1, 1, 1), 1, 2)


def test_all_versions_anonymous_votes_and_repeats_are_retained(create_campaign):
    rows = [
        build_row(1, "A", user_name="login-a", workflow_version="1.1"),
        build_row(1, "B", user_name="login-a", workflow_version="40.2"),
        build_row(1, "A", user_name="not-logged-in-00ff"),
    ]
    result = zoobench_duck.compute(create_campaign(rows, {1: "A"}, votes_toml='repeats = "keep"'))
    assert (compute_scores(result).average_volunteer, result["n_repeat_votes"]) == (approx_exact(2 / 3), 1)


def test_each_row_gets_the_first_outcome_that_applies(create_campaign):
    """Each row also meets the conditions of later outcomes."""
    gold_standard, old_version = {"gold_standard": "true"}, {"workflow_version": "1.1"}
    rows = {
        "not_in_cohort": build_row("8;9", "A", workflow_id=8),
        "several_subjects": build_row("9;1", "A", workflow_id=8),
        "other_workflow": build_row(1, "A", workflow_id=8, **old_version),
        "filtered": build_row(1, classification_id=5, **old_version, **gold_standard),
        "gold_standard": build_row(1, classification_id=5, **gold_standard),
        "duplicate": build_row(1, classification_id=5, **gold_standard),
        "no_answer": build_row(1, build_question(None)),
        "unreadable": build_row(1, build_question(["A", "unknown answer label"])),
        "several_choices": build_row(1, build_survey("X", "A")),
        "excluded": build_row(1, "X", user_name="login-a", classification_id=1),
        "repeat": build_row(1, "B", user_name="login-a", classification_id=10),
        "retained": build_row(1, "A", user_name="login-a", classification_id=9),
    }
    votes_toml = 'workflow = 7\nversions = { min = "2.0" }\nexclude = ["X"]\nrepeats = "first"'
    result = zoobench_duck.compute(create_campaign(list(rows.values()), {1: "A"}, votes_toml=votes_toml))
    assert result["ledger"] == dict.fromkeys(rows, 1)
    assert compute_scores(result).average_volunteer == 1


@pytest.mark.parametrize(
    ("sql_file", "original_sql", "mutated_sql", "rule_test"),
    [
        (
            "method/7_baselines",
            "avg(score order by subject_id) as score\nfrom subject_scores",
            "avg(score) as score\nfrom scored_votes",
            test_the_average_is_the_mean_of_subject_means,
        ),
        (
            "method/3_leading_choices",
            "list_sort(list(choice_counts.choice))",
            "[min(choice_counts.choice)]",
            test_a_tie_scores_its_expected_value,
        ),
        (
            "method/2_choice_counts",
            "= 'retained'",
            "= 'retained' and choice_no in (select choice_no from choice_numbers, vocabulary where choice = label)",
            test_a_retired_choice_is_retained_as_a_distinct_label,
        ),
        (
            "method/3_leading_choices",
            "from choice_counts",
            "from choice_counts where choice in (select target from listed_subjects)",
            test_a_retired_choice_is_retained_as_a_distinct_label,
        ),
        (
            "method/1_screening",
            "then 'excluded'",
            "then 'retained'",
            test_an_excluded_choice_affects_neither_average_nor_plurality,
        ),
        ("method/1_screening", "when is_gold", "when false", test_each_row_gets_the_first_outcome_that_applies),
        (
            "method/6_target_frequencies",
            "count(*) / sum(count(*)) over ()",
            "1 / count(*) over ()",
            test_the_permutation_reference_is_the_sum_of_squared_shares,
        ),
    ],
    ids=[
        "pooled average",
        "first tied choice",
        "drop retired choices",
        "plurality among targets only",
        "retain excluded choices",
        "retain gold standard",
        "uniform target frequencies",
    ],
)
def test_mutating_a_rule_fails_its_test(create_campaign, patch_sql, sql_file, original_sql, mutated_sql, rule_test):
    patch_sql(f"{sql_file}.sql", old=original_sql, new=mutated_sql)
    with pytest.raises(AssertionError):
        rule_test(create_campaign)


def test_every_score_uses_the_score_macro(create_campaign, patch_sql):
    """With the exact scorer patched to "within one step", no table may still assume an exact match."""
    within_one_step_sql = "abs(try_cast(given as integer) - try_cast(expected as integer)) <= 1"
    patch_sql("method/scorer/exact.sql", old="given = expected", new=within_one_step_sql)
    votes, targets = {"a": "1223", "b": "4412", "c": "44"}, {"a": 1, "b": 2, "c": 4}
    directory = create_campaign(votes, targets, runs={"m": {"a": 2, "b": 4, "c": 3}})
    assert compute_scores(directory) == approx_exact((3 / 4, 2 / 3, 5 / 9))
    assert query_column(directory, "select score from model_scores") == approx_exact([2 / 3])
    assert query_column(directory, "select score from pooled_score") == approx_exact([7 / 10])
    assert query_column(directory, "select score from majority_class") == approx_exact([2 / 3, 2 / 3, 1 / 3])
    class_accuracy_sql = "select score from class_accuracy where scorer = 'average_volunteer' order by target"
    assert query_column(directory, class_accuracy_sql) == approx_exact([3 / 4, 1 / 2, 1])
    assert query_rows(directory, "from crowd_curve") == []  # its combinatorics require all-or-nothing scores
    leave_one_out_directory = create_campaign(
        {"a": "1124"}, None, prefix_toml='method = "leave_one_out"', runs={"m": {"a": 2}}
    )
    assert compute_scores(leave_one_out_directory).average_volunteer == approx_exact((2 / 3 + 2 / 3 + 1 + 0) / 4)
    assert query_column(leave_one_out_directory, "select score from model_scores") == approx_exact(
        [(2 / 3 + 2 / 3 + 1 + 1) / 4]
    )


def test_baselines_with_1500_classes(create_campaign):
    targets = {subject: f"class {subject // 2}" for subject in range(3000)}
    votes = {subject: [target] for subject, target in targets.items()}
    assert compute_scores(create_campaign(votes, targets)) == approx_exact((1, 1, 1 / 1500))


@pytest.mark.parametrize("seed", range(15))
def test_random_campaigns_match_the_reference(create_campaign, seed):
    votes, targets = reference.generate_random_campaign(random.Random(seed))
    assert compute_scores(create_campaign(votes, targets)) == approx_exact(reference.compute_baselines(votes, targets))


@pytest.mark.parametrize("prefix_toml", ["", 'method = "leave_one_out"'])
def test_results_are_independent_of_row_order_and_thread_count(create_campaign, prefix_toml):
    rng = random.Random(1)  # more rows than one of DuckDB's row groups, so that threads share them
    rows = [[rng.randrange(9000), rng.randrange(300), rng.choice("AABC")] for _ in range(140_000)]
    targets = {subject: rng.choice("AB") for subject in range(9000)}
    directory = create_campaign({}, targets, prefix_toml=prefix_toml, targets_toml='unvoted = "drop"')
    results = []
    for thread_count in (1, 4):
        rng.shuffle(rows)
        write_rows(directory / "votes.csv", [["subject_id", "volunteer", "choice"], *rows])
        result = zoobench_duck.compute(directory, threads=thread_count)
        curve = zoobench_duck.connect(directory, threads=thread_count).sql("from crowd_curve").fetchall()
        results.append((result["baselines"], result["subjects"], curve))
    assert results[0] == results[1]
