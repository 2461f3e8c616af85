"""Intervals, verdicts, ranks and sample sizes, checked against the reference implementation."""

import json
import random

import numpy as np
import pytest
from scipy import stats

import zoobench_duck
from tests import reference
from tests.conftest import approx_exact, query_column, query_rows, run_cli

HEADER = ["subject_id", "volunteer", "choice"]


def test_t_quantile_and_wilson_interval_match_scipy(create_campaign):
    connection = zoobench_duck.connect(create_campaign({1: "A"}, {1: "A"}))
    degrees_of_freedom = [*np.geomspace(1, 1e9, 300).tolist(), 2, 3]
    quantile_sql = "select compute_t_quantile(?, df) from unnest(?) as t (df)"
    for tail_probability in (0.2, 0.025, 0.025 / 19, 1e-4, 1e-6):
        rows = connection.execute(quantile_sql, [tail_probability, degrees_of_freedom]).fetchall()
        expected_quantiles = stats.t.isf(tail_probability, degrees_of_freedom)
        assert [quantile for (quantile,) in rows] == pytest.approx(expected_quantiles, abs=1e-6, rel=0)
    wilson_sql = "select compute_wilson_bound($1, $2, -1), compute_wilson_bound($1, $2, 1)"
    for success_count, trial_count in ((0, 1), (1, 1), (25, 25), (0, 100), (67, 100), (100, 100), (5460, 9772)):
        proportion = success_count / trial_count
        low, high = connection.execute(wilson_sql, [proportion, trial_count]).fetchone()
        expected = stats.binomtest(success_count, trial_count).proportion_ci(method="wilson")
        assert (low, high) == approx_exact((expected.low, expected.high))
        assert 0 <= low <= proportion <= high <= 1


def test_volunteer_variance_and_weights_match_the_documented_example(create_campaign):
    rows = [
        HEADER,
        [0, "p", "A"],
        [0, "q", "A"],
        [0, "r", "B"],
        [1, "p", "A"],
        [1, "q", "A"],
        [1, "r", "B"],
        [2, "p", "A"],
        [2, "q", "B"],
        [2, "r", "B"],
        [3, "p", "A"],
        [3, "q", "A"],
        [3, "r", "A"],
    ]
    directory = create_campaign(rows, dict.fromkeys(range(4), "A"))
    assert query_column(directory, "select j from volunteer_variance") == approx_exact([1 / 24])
    assert sorted(query_column(directory, "select weight from volunteer_weights")) == [0.904762, 1, 1.117647]


def sample_choice(rng, accuracy):
    """Return 1, the target, with probability `accuracy`, and otherwise 2."""
    return 2 if rng.random() > accuracy else 1


def generate_random_votes(rng, subject_count):
    """Return rows that include repeat votes, single-vote subjects, three-way ties and votes without a volunteer."""
    accuracies = {"p": 0.95, "q": 0.2, "r": 0.6, "": 0.6}
    accuracies |= {f"v{index}": rng.random() for index in range(rng.choice([0, 20]))}
    return [
        (subject, volunteer, 1 if rng.random() < accuracies[volunteer] else rng.choice([2, 2, 3]))
        for subject in range(subject_count)
        for volunteer in rng.choices(list(accuracies), k=rng.randint(1, 6))
    ]


@pytest.mark.parametrize("seed", range(5))
def test_intervals_differences_and_ranks_match_the_reference(create_campaign, seed):
    rng, subject_count = random.Random(seed), 60
    rows = generate_random_votes(rng, subject_count)
    accuracies = {"good": 0.99, "fair": 0.8, "so-so": 0.6, "poor": 0.05}
    model_scores = {
        name: [int(rng.random() < accuracy) for _ in range(subject_count)] for name, accuracy in accuracies.items()
    }
    runs = {
        name: {subject: 1 if score else 2 for subject, score in enumerate(scores)}
        for name, scores in model_scores.items()
    }
    targets = dict.fromkeys(range(subject_count), 1)
    directory = create_campaign([HEADER, *rows], targets, votes_toml='repeats = "keep"', runs=runs)
    votes = reference.group_choices_by_subject(rows)
    variance = reference.compute_volunteer_variance(rows)
    assert variance.x > 0
    assert query_rows(directory, "select x, j from volunteer_variance") == [
        approx_exact({"x": variance.x, "j": variance.j})
    ]
    average_scores = [choices.count(1) / len(choices) for choices in votes.values()]
    plurality_scores = [reference.score_plurality(choices, 1) for choices in votes.values()]
    result = zoobench_duck.compute(directory)
    comparison = json.loads(run_cli("compare", directory, "--json").stdout)

    def assert_difference_matches(actual, model_name, baseline_scores, volunteer_variance, tail_probability):
        differences = [
            float(model_score - baseline_score)
            for model_score, baseline_score in zip(model_scores[model_name], baseline_scores, strict=True)
        ]
        interval = reference.compute_padded_t_interval(
            differences, -1, volunteer_variance, variance.effective_volunteer_count, tail_probability
        )
        power_multiplier = reference.compute_power_multiplier(tail_probability, interval.degrees_of_freedom)
        assert actual["difference"] == pytest.approx(np.mean(differences))
        assert (actual["low"], actual["high"]) == pytest.approx((interval.low, interval.high))
        assert actual["detectable_difference"] == pytest.approx(power_multiplier * interval.standard_error)
        assert actual["verdict"] == ("better" if interval.low > 0 else "worse" if interval.high < 0 else "cannot_tell")

    for baseline, scores, volunteer_variance in (
        ("average_volunteer", average_scores, variance.for_average),
        ("volunteer_plurality", plurality_scores, variance.for_plurality),
    ):
        interval = reference.compute_padded_t_interval(
            scores, 0, volunteer_variance, variance.effective_volunteer_count
        )
        actual = result["baselines"][baseline]
        assert (actual["low"], actual["high"]) == pytest.approx((interval.low, interval.high))
        assert actual["volunteer_share"] == pytest.approx(volunteer_variance / interval.standard_error**2)
        for model in comparison["models"]:
            assert_difference_matches(model["versus"][baseline], model["name"], scores, volunteer_variance, 0.025 / 4)

    for model in comparison["models"]:
        scores = np.array(model_scores[model["name"]])
        intervals = [
            reference.compute_padded_t_interval(scores - other_scores, min_value=-1, tail_probability=0.025 / 3)
            for other_scores in model_scores.values()
        ]
        assert model["rank_low"] == 1 + sum(interval.high < 0 for interval in intervals)
        assert model["rank_high"] == 4 - sum(interval.low > 0 for interval in intervals)

    # Selecting fewer runs changes no verdict, and --pair uses an uncorrected 95% interval.
    pair_comparison = json.loads(run_cli("compare", directory, "--json", "--pair", "good", "poor").stdout)
    assert_difference_matches(pair_comparison["pair"], "good", model_scores["poor"], 0, 0.025)
    assert pair_comparison["models"][0] == comparison["models"][0] | {"rank_low": None, "rank_high": None}


def test_sample_size_against_the_plurality_matches_the_reference(create_campaign):
    rng, subjects = random.Random(2), range(300)
    rows = [
        (subject, volunteer, sample_choice(rng, 0.7))
        for subject in subjects
        for volunteer in rng.sample(range(1, 200), 5)
    ]
    answers = {subject: sample_choice(rng, 0.84) for subject in subjects}
    directory = create_campaign([HEADER, *rows], dict.fromkeys(subjects, 1), runs={"m": answers})
    votes = reference.group_choices_by_subject(rows)
    differences = [(answers[subject] == 1) - reference.score_plurality(votes[subject], 1) for subject in subjects]
    variance = reference.compute_volunteer_variance(rows)
    expected_count = reference.compute_subjects_needed(
        differences, variance.for_plurality, variance.effective_volunteer_count, 0.025, effect_size=0.1
    )
    assert expected_count is not None
    (sample_sizes,) = query_column(directory, "select to_settle from standings where versus = 'volunteer_plurality'")
    assert sample_sizes[0]["fewest_subjects"] == expected_count


@pytest.mark.parametrize("has_volunteer_ids", [False, True])
@pytest.mark.parametrize("accuracy", [1, 0.97, 0.6])
def test_subjects_needed_is_the_smallest_sufficient_sample_size(create_campaign, has_volunteer_ids, accuracy):
    rng, subjects = random.Random(1), range(400)
    volunteer_accuracies = [min(1, accuracy + rng.uniform(0, 0.1)) for _ in range(40)]
    rows = [
        (subject, index + 1 if has_volunteer_ids else "", sample_choice(rng, volunteer_accuracies[index]))
        for subject in subjects
        for index in rng.sample(range(40), 4)
    ]
    answers = {subject: sample_choice(rng, accuracy) for subject in subjects}
    directory = create_campaign([HEADER, *rows], dict.fromkeys(subjects, 1), runs={"m": answers})
    votes = reference.group_choices_by_subject(rows)
    differences = [(answers[subject] == 1) - votes[subject].count(1) / 4 for subject in subjects]
    variance = reference.compute_volunteer_variance(rows)
    expected_counts = {
        effect_size: reference.compute_subjects_needed(
            differences, variance.for_average, variance.effective_volunteer_count, 0.025, effect_size
        )
        for effect_size in (0.02, 0.05, 0.1)
    }
    assert expected_counts[0.1]
    actual_counts = query_column(directory, "select n_subjects from subjects_needed order by difference")
    for actual_count, expected_count in zip(actual_counts, expected_counts.values(), strict=True):
        if expected_count is None:
            assert actual_count is None
        else:
            tolerance = 100 if expected_count > 3000 else 0  # the step of the reference's search
            assert actual_count == pytest.approx(expected_count, abs=tolerance)


def test_subjects_needed_gives_enough_power_when_model_and_crowd_always_agree(create_campaign):
    targets, rng = dict.fromkeys(range(400), "A"), np.random.default_rng(1)
    directory = create_campaign(targets, targets, runs={"m": targets})
    for row in query_rows(directory, "from subjects_needed where difference > 0.02"):
        cohorts = rng.random((200, row["n_subjects"])) < row["difference"]
        intervals = [
            reference.compute_padded_t_interval(cohort.astype(int).tolist(), min_value=-1) for cohort in cohorts
        ]
        assert np.mean([interval.low > 0 for interval in intervals]) > 0.7


@pytest.mark.parametrize("volunteer_count", [2, 4, 12])
def test_floor_is_the_minimum_detectable_difference_over_all_sample_sizes(create_campaign, volunteer_count):
    rng, targets = random.Random(1), dict.fromkeys(range(300), 1)
    rows = [
        (subject, index + 1, sample_choice(rng, 0.6 + 0.3 * index / volunteer_count))
        for subject in targets
        for index in range(volunteer_count)
    ]
    directory = create_campaign([HEADER, *rows], targets, runs={"m": targets})
    variance = reference.compute_volunteer_variance(rows)
    subject_counts = np.geomspace(1, 1e9, 5000)
    subject_variances = 0.2 / subject_counts
    degrees_of_freedom = reference.compute_degrees_of_freedom(
        subject_variances, subject_counts + 2, variance.for_average, variance.effective_volunteer_count
    )
    standard_errors = np.sqrt(subject_variances + variance.for_average)
    expected_floor = min(reference.compute_power_multiplier(0.025, degrees_of_freedom) * standard_errors)
    (floor,) = query_column(directory, "select floor from standings where versus = 'average_volunteer'")
    assert 0.95 * expected_floor < floor < 1.002 * expected_floor


@pytest.mark.parametrize("seed", range(4))
def test_weighted_pluralities_match_the_reference(create_campaign, seed):
    rows = generate_random_votes(random.Random(seed), 40)
    directory = create_campaign([HEADER, *rows], dict.fromkeys(range(40), 1), votes_toml='repeats = "keep"')
    expected_choices = reference.find_weighted_leading_choices(rows)
    actual_rows = query_rows(directory, "from weighted_pluralities")
    assert {int(row["subject_id"]): list(map(int, row["choices"])) for row in actual_rows} == expected_choices
    expected_score = np.mean([(1 in choices) / len(choices) for choices in expected_choices.values()])
    score_sql = "select score from sensitivity where variant = 'weighted_plurality'"
    assert query_column(directory, score_sql) == approx_exact([expected_score])
    assert len(query_column(directory, "select baseline from baselines")) == 3
