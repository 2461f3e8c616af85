import random

import pytest
from scipy import stats

import zoobench_duck
from tests import reference
from tests.conftest import approx_exact, query_column, query_rows, run_cli
from tests.exports import build_row


@pytest.mark.parametrize(("seed", "max_crowd"), [(0, 25), (1, 25), (2, 5), (3, 4), (4, 1)])
def test_crowd_curve_matches_subset_enumeration(create_campaign, seed, max_crowd):
    votes, targets = reference.generate_random_campaign(random.Random(seed), max_votes=11)
    curve = query_rows(create_campaign(votes, targets), "from crowd_curve", "--max-crowd", max_crowd)
    assert len(curve) == min(max_crowd, max(map(len, votes.values())))
    expected_scores = [float(reference.compute_crowd_score(votes, targets, point["k"])) for point in curve]
    assert [point["score"] for point in curve] == approx_exact(expected_scores)


def test_crowd_curve_of_10000_votes_matches_the_hypergeometric_distribution(create_campaign):
    curve = query_column(create_campaign({1: "A" * 6000 + "B" * 4000}, {1: "A"}), "select score from crowd_curve")
    assert curve[24] == approx_exact(stats.hypergeom.sf(12, 10_000, 6000, 25))


def swap_odd_subjects(cells_by_subject):
    """Swap A and B on every odd subject, so that neither is the majority class."""
    swap = str.maketrans("AB", "BA")
    return {subject: cells.translate(swap) if subject % 2 else cells for subject, cells in cells_by_subject.items()}


def test_worth_volunteers_is_the_smallest_crowd_that_reaches_the_model_score(create_campaign):
    targets = {subject: f"class {subject}" for subject in range(10)}
    votes = {subject: [target] * 3 + ["B"] * 2 for subject, target in targets.items()} | {8: "B", 9: "B"}
    runs = {  # the curve: .48, .48, .56, .56, .8
        str(correct_count): targets | dict.fromkeys(range(correct_count, 10), "B") for correct_count in (4, 5, 8, 9)
    }
    directory = create_campaign(votes, targets, runs=runs)
    assert query_column(directory, "select worth_volunteers from model_worth order by run") == [0, 3, 5, None]
    directory = create_campaign(votes, targets, runs={"m": runs["5"]})  # the Wilson interval is 24% to 76%
    assert query_rows(directory, "select worth_low, worth_high from model_worth") == [{"worth_low": 0, "worth_high": 5}]
    run_cli("compute", directory)
    assert "3 volunteers (under 1 to 5)" in run_cli("compare", directory).stdout
    targets = dict(enumerate("ABCD"))
    flat_curve_directory = create_campaign(
        {subject: f"{target}E" for subject, target in targets.items()}, targets, runs={"m": dict(enumerate("ABEE"))}
    )
    assert query_column(flat_curve_directory, "select worth_volunteers from model_worth") == [1]


def test_compare_warns_when_worth_exceeds_the_vote_count_of_most_subjects(create_campaign):
    votes = swap_odd_subjects(dict.fromkeys(range(40), "ABB") | {40: "AB" * 10})
    targets = swap_odd_subjects(dict.fromkeys(votes, "A"))
    directory = create_campaign(votes, targets, runs={"m": targets})
    run_cli("compute", directory)
    text = " ".join(run_cli("compare", directory).stdout.split())
    assert "not reached by up to 20 volunteers" in text
    assert "subjects have 3 votes or fewer, so a worth above that flatters" in text


def test_a_model_that_does_not_beat_the_majority_class_has_no_worth(create_campaign, create_suite):
    targets = {subject: "A" if subject < 80 else "B" for subject in range(100)}
    votes = {subject: target * 3 + "CD" for subject, target in targets.items()}
    runs = {"majority_class": dict.fromkeys(targets, "A"), "one more": dict.fromkeys(targets, "A") | {99: "B"}}
    directory = create_campaign(votes, targets, runs=runs)
    zoobench_duck.compute(directory)
    comparison = zoobench_duck.compare(directory)
    assert comparison["majority_class"] == {"target": "A", "score": approx_exact(0.8)}
    assert [
        (model["is_above_majority_class"], model["worth_volunteers"], model["last_k"]) for model in comparison["models"]
    ] == [(True, 4, 5), (False, None, None)]
    for path in (directory, create_suite(directory)):
        text = " ".join(run_cli("compare", path).stdout.split())
        assert "majority_class does not score above always answering the majority class (80.0%), so it has no" in text
        assert "Majority class 80.0%" in text
        assert "majority_class,baseline,0.8" in run_cli("compare", path, "--format", "csv").stdout


def test_a_class_named_like_a_blank_answer_keeps_its_accuracy(create_campaign):
    targets = dict.fromkeys(range(4), "(blank)")
    directory = create_campaign({subject: ["(blank)"] for subject in targets}, targets, runs={"m": targets | {0: ""}})
    assert query_column(directory, "select score from class_accuracy where scorer = 'm'") == [0.75]


def test_diagnostic_tables_match_a_worked_example(create_campaign):
    rows = [
        build_row(1, "A", user_name="login-a"),
        build_row(1, "B", user_name="login-a"),
        build_row(2, "B", user_name="login-a"),
        build_row(2, "B", user_name="login-b"),
        build_row(2, "A", user_name="not-logged-in-ff"),
        build_row(3, "B", user_name="not-logged-in-ff"),
    ]
    directory = create_campaign(
        rows, {1: "A", 2: "A", 3: "B"}, votes_toml='repeats = "keep"', runs={"m": {1: "A", 2: "?", 3: ""}}
    )

    def query_rounded_tuples(sql):
        return [
            tuple(round(value, 9) if isinstance(value, float) else value for value in result_row.values())
            for result_row in query_rows(directory, sql)
        ]

    assert query_rounded_tuples("select scorer, score * 12 from class_accuracy where target = 'A'") == [
        ("average_volunteer", 5),
        ("m", 6),
        ("volunteer_plurality", 3),
    ]
    assert query_rounded_tuples("select target, choice, share from confusion where scorer = 'm'") == [
        ("A", "(unrecognised)", 0.5),
        ("A", "A", 0.5),
        ("B", "(blank)", 1),
    ]
    assert query_rounded_tuples("select target, score * 3 from majority_class") == [("A", 2)]
    assert query_rounded_tuples("from pooled_score") == [(6, 0.5)]
    assert query_rounded_tuples("select n_votes, cumulative_share * 6 from vote_concentration") == [
        (3, 3),
        (2, 5),
        (1, 6),
    ]
    assert query_rounded_tuples("select subject_id, choice from disputed_subjects") == [("2", "B")]
    assert query_rounded_tuples(
        "select variant, n_subjects, score * 36, change * 36 from sensitivity where baseline = 'average_volunteer'"
    ) == [("without_anonymous", 2, 9, -13), ("without_repeats", 3, 28, 6)]
