"""Intervals for subjects in clusters, under each method, checked against the reference implementation."""

import random
from collections import Counter

import numpy as np
import pytest

import zoobench_duck
from tests import reference
from tests.conftest import query_rows, run_cli, run_cli_expecting_error, snapshot_directory
from tests.made_up import write_rows

CLUSTER_TOML = 'columns = { cluster = "plate" }'
METHOD_TOMLS = {
    "direct_target": "",
    "consensus_target": 'method = "consensus_target"\nmin_consensus = 0.5',
    "leave_one_out": 'method = "leave_one_out"',
}
MODEL_ACCURACIES = {"good": 0.99, "fair": 0.7, "poor": 0.1}


@pytest.fixture
def create_clustered_campaign(create_campaign):
    """Return a function that takes each subject's one score and its cell in the column of clusters."""

    def create(scores, cells, targets_toml=CLUSTER_TOML, **arguments):
        votes = {subject: "A" if score else "B" for subject, score in enumerate(scores)}
        targets = [["subject_id", "target", "plate"], *([subject, "A", cell] for subject, cell in enumerate(cells))]
        return create_campaign(votes, targets, targets_toml=targets_toml, **arguments)

    return create


def compute_average(directory):
    return zoobench_duck.compute(directory)["baselines"]["average_volunteer"]


def test_variances_match_the_documented_example(create_clustered_campaign):
    directory = create_clustered_campaign([1, 1, 1, 0, 0, 0, 1, 1, 1, 0], "aaabbbccdd")
    sql = """
        with subject_values as (
            select cluster, score as subject_value from subject_scores join clusters using (subject_id)
        ),
        samples as (from summarize_samples('subject_values'))
        select centre, n_effective_clusters, subject_variance
        from compute_padded_t('samples', 0, 0.025)
    """
    (row,) = query_rows(directory, sql)
    assert list(row.values()) == pytest.approx([7 / 12, 36 / 7, 0.0505268], abs=1e-7)


def generate_clustered_votes(rng, clusters):
    """Return rows with repeats and unnamed votes. Each subject has two named volunteers, and the target 1."""
    difficulties = {cluster: rng.uniform(0, 0.6) for cluster in clusters}
    accuracies = {"p": 1, "q": 0.6, "": 0.8} | {f"v{index}": rng.uniform(0.7, 1) for index in range(30)}
    named_volunteers = [volunteer for volunteer in accuracies if volunteer]
    return [
        (subject, volunteer, 1 if rng.random() < accuracies[volunteer] - difficulties[cluster] else rng.choice([2, 3]))
        for subject, cluster in enumerate(clusters)
        for volunteer in rng.sample(named_volunteers, 2) + rng.choices(["p", "q", ""], k=rng.randint(0, 4))
    ]


def score_by_method(method, rows, answers_by_run):
    """Return the scored subjects, each scorer's scores on them, and the volunteers' variance."""
    votes = reference.group_choices_by_subject(rows)
    if method == "leave_one_out":
        volunteers = reference.group_choices_by_subject(
            (subject, None, volunteer or index) for index, (subject, volunteer, _) in enumerate(rows)
        )
        scores = {
            name: [
                reference.compute_agreement(votes[subject], answers.get(subject), volunteers[subject])
                for subject in votes
            ]
            for name, answers in ({"average_volunteer": {}} | answers_by_run).items()
        }
        return list(votes), scores, reference.compute_agreement_variance(rows)
    targets = dict.fromkeys(votes, 1)
    if method == "consensus_target":
        leaders = {subject: Counter(choices).most_common(1)[0] for subject, choices in votes.items()}
        targets = {subject: choice for subject, (choice, count) in leaders.items() if count > len(votes[subject]) / 2}
    scores = {
        name: [answers[subject] == targets[subject] for subject in targets] for name, answers in answers_by_run.items()
    }
    scores["average_volunteer"] = [votes[subject].count(targets[subject]) / len(votes[subject]) for subject in targets]
    if method == "direct_target":
        scores["volunteer_plurality"] = [reference.score_plurality(votes[subject], 1) for subject in targets]
    return (
        list(targets),
        scores,
        reference.compute_volunteer_variance([row for row in rows if row[0] in targets], targets),
    )


@pytest.mark.parametrize(("seed", "is_fixed_panel"), [(0, False), (1, True)])
@pytest.mark.parametrize("method", METHOD_TOMLS)
def test_every_interval_matches_the_reference(create_campaign, method, seed, is_fixed_panel):
    rng = random.Random(seed)
    all_clusters = rng.choices([None, *range(12)], weights=range(13, 0, -1), k=120)
    rows = generate_clustered_votes(rng, all_clusters)
    runs = {
        name: {subject: 1 if rng.random() < accuracy else 2 for subject in range(120)}
        for name, accuracy in MODEL_ACCURACIES.items()
    }
    directory = create_campaign(
        [["subject_id", "volunteer", "choice"], *rows],
        [["subject_id", "target", "plate"], *([subject, 1, cluster] for subject, cluster in enumerate(all_clusters))],
        votes_toml=f'repeats = "keep"\nfixed_panel = {str(is_fixed_panel).lower()}',
        targets_toml=f'{CLUSTER_TOML}\nunvoted = "drop"',
        prefix_toml=METHOD_TOMLS[method],
        runs=runs,
    )
    subjects, scores, variance = score_by_method(method, rows, runs)
    scores = {name: np.array(values, dtype=float) for name, values in scores.items()}
    clusters = [all_clusters[subject] for subject in subjects]
    variances = {"average_volunteer": variance.for_average, "volunteer_plurality": variance.for_plurality}
    variances = {name: 0 if is_fixed_panel else value for name, value in variances.items() if name in scores}

    def compute_bounds(values, min_value=-1, volunteer_variance=0, tail_probability=0.025):
        return reference.compute_padded_t_interval(
            values, min_value, volunteer_variance, variance.effective_volunteer_count, tail_probability, clusters
        )[:2]

    def assert_bounds_match(row, *arguments):
        assert (row["low"], row["high"]) == pytest.approx(compute_bounds(*arguments), abs=1e-9)

    zoobench_duck.compute(directory)
    comparison = zoobench_duck.compare(directory)
    for baseline, volunteer_variance in variances.items():
        assert_bounds_match(comparison["baselines"][baseline], scores[baseline], 0, volunteer_variance)
    for model in comparison["models"]:
        model_scores = scores[model["name"]]
        assert_bounds_match(model, model_scores, 0)
        for baseline, volunteer_variance in variances.items():
            assert_bounds_match(
                model["versus"][baseline], model_scores - scores[baseline], -1, volunteer_variance, 0.025 / 3
            )
        pair_bounds = [compute_bounds(model_scores - scores[name], tail_probability=0.025 / 2) for name in runs]
        assert model["rank_low"] == 1 + sum(high < 0 for _, high in pair_bounds)
        assert model["rank_high"] == 3 - sum(low > 0 for low, _ in pair_bounds)
    pairs = query_rows(directory, "from model_pairs")
    assert len(pairs) == 6
    for pair in pairs:
        assert_bounds_match(pair, scores[pair["run"]] - scores[pair["versus"]])
    for row in query_rows(directory, "from subjects_needed"):
        expected_count = reference.compute_subjects_needed(
            scores[row["run"]] - scores["average_volunteer"],
            variances["average_volunteer"],
            variance.effective_volunteer_count,
            0.025 / 3,
            row["difference"],
            clusters,
        )
        search_step = 100 if expected_count and expected_count > 3000 else 0
        assert row["n_subjects"] == pytest.approx(expected_count, abs=search_step)


@pytest.mark.slow
def test_lone_subjects_give_the_interval_without_clusters(create_clustered_campaign):
    scores = [1, 1, 1, 0, 0, 1, 1, 0, 1, 1]
    expected = compute_average(create_clustered_campaign(scores, range(10), targets_toml=""))
    for cells in (range(10), ["x", "", " ", "NA", "NA", "#N/A", "N/A", "N/A", "", ""]):
        assert compute_average(create_clustered_campaign(scores, cells)) == pytest.approx(expected, abs=1e-12)


def test_spellings_of_one_cluster_are_joined(create_clustered_campaign):
    scores = [1, 1, 1, 0, 0, 0, 1, 1, 1, 0] * 2
    cells = ["North", "north. ", "NORTH", "7", "7.0", " 7", "AA", "AA", "aa", "aa"] * 2
    expected = compute_average(create_clustered_campaign(scores, "aaabbbccdd" * 2))
    assert compute_average(create_clustered_campaign(scores, cells)) == expected


@pytest.mark.slow
def test_one_cluster_gives_no_verdict(create_clustered_campaign):
    directory = create_clustered_campaign([1, 0] * 1000, "a" * 2000, runs={"m": dict.fromkeys(range(2000), "A")})
    assert [compute_average(directory)[bound] for bound in ("low", "high")] == [0, 1]
    text = run_cli("compare", directory).stdout
    assert "cannot tell: +50.0 (-100.0 to +100.0)" in text
    assert "must come in new clusters" in text
    run_cli("verify", directory)


@pytest.mark.slow
def test_an_unusable_column_of_clusters_is_an_error(create_clustered_campaign, create_campaign):
    assert "blank for every subject" in run_cli_expecting_error("compute", create_clustered_campaign([1, 0], ["", ""]))
    targets = [["subject_id", "target", "plate"], [1, "A", "a"], [1, "A", "b"]]
    directory = create_campaign({1: "A"}, targets, targets_toml=CLUSTER_TOML)
    assert "subject 1 is in 2 clusters" in run_cli_expecting_error("compute", directory)
    directory = create_campaign({1: "A"}, {1: "A"}, targets_toml=CLUSTER_TOML)
    assert "plate" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
@pytest.mark.parametrize("is_subgroup", [False, True])
def test_a_frozen_campaign_keeps_its_clusters_and_publishes_no_name(create_clustered_campaign, is_subgroup):
    cells = [f"secret-{letter}" for letter in "aaabbbccdd"] + ["", ""]
    targets_toml = 'columns = { cluster = "plate", subgroup = "Plate" }' if is_subgroup else CLUSTER_TOML
    pool = create_clustered_campaign(
        [1, 1, 1, 0, 0, 0, 1, 1, 1, 0, 1, 1], cells, targets_toml, suffix_toml="[selection]"
    )
    run_cli("prepare", pool, "--out", "frozen")
    result = zoobench_duck.compute("frozen")
    assert result["baselines"] == zoobench_duck.compute(pool)["baselines"]
    assert "cluster" in result["inputs"]["settings"]["targets"]["columns"]
    assert any(b"secret" in content for content in snapshot_directory("frozen").values()) == is_subgroup


@pytest.mark.slow
@pytest.mark.parametrize("role", ["cluster", "subgroup"])
def test_a_column_named_image_keeps_its_role_when_frozen(create_campaign, role):
    rows = [[subject, "A", f"source {subject // 4}", f"https://example.org/{subject}.png"] for subject in range(12)]
    pool = create_campaign(
        {subject: "A" if subject < 8 else "B" for subject in range(12)},
        [["subject_id", "target", "image", "crop"], *rows],
        targets_toml=f'columns = {{ {role} = "image", image = "crop" }}',
        suffix_toml="[selection]",
    )
    run_cli("prepare", pool, "--out", "frozen")
    for table in ("baseline_intervals", "subgroups order by all", "subject_images order by all"):
        assert query_rows("frozen", f"from {table}") == query_rows(pool, f"from {table}")


@pytest.mark.slow
def test_a_cohort_of_subjects_in_no_cluster_can_be_frozen(create_clustered_campaign):
    pool = create_clustered_campaign([1, 0, 1], ["", "", "a"], suffix_toml="[selection]\nmin_votes = 2")
    write_rows(pool / "votes.csv", [["subject_id", "choice"], *[[0, "A"], [1, "B"]] * 2, [2, "A"]])
    run_cli("prepare", pool, "--out", "frozen")
    assert compute_average("frozen")["score"] == 0.5
