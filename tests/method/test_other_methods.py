import json
import random
from itertools import product
from statistics import mean

import pytest

import zoobench_duck
from tests import reference
from tests.conftest import approx_exact, compute_scores, query_rows, run_cli, run_cli_expecting_error

LEAVE_ONE_OUT_TOML = 'method = "leave_one_out"'
CONSENSUS_TOML = 'method = "consensus_target"\nmin_consensus = 0.8'


@pytest.mark.parametrize("seed", range(4))
def test_leave_one_out_matches_the_reference(create_campaign, seed):
    votes, answers = reference.generate_random_campaign(random.Random(seed))
    votes["solo"], answers["solo"] = ["A"], "A"
    directory = create_campaign(votes, None, prefix_toml=LEAVE_ONE_OUT_TOML, runs={"m": answers})
    retained_votes = {subject: choices for subject, choices in votes.items() if len(choices) > 1}
    volunteer_scores = [reference.compute_agreement(choices) for choices in retained_votes.values()]
    model_scores = [
        reference.compute_agreement(choices, answers[subject]) for subject, choices in retained_votes.items()
    ]
    result = zoobench_duck.compute(directory)
    assert compute_scores(result) == (approx_exact(float(mean(volunteer_scores))), None, None)
    assert result["ledger"]["retained"] == result["n_votes"] == sum(map(len, retained_votes.values()))
    (model,) = json.loads(run_cli("compare", directory, "--json").stdout)["models"]
    assert model["score"] == approx_exact(float(mean(model_scores)))
    for actual, scores in ((result["baselines"]["average_volunteer"], volunteer_scores), (model, model_scores)):
        expected = reference.compute_padded_t_interval(scores)
        assert (actual["low"], actual["high"]) == pytest.approx((expected.low, expected.high), abs=1e-8)
    assert (model["worth_volunteers"], model["versus"]["volunteer_plurality"]) == (None, None)


@pytest.mark.parametrize("seed", range(4))
def test_leave_one_out_holds_out_all_votes_of_a_volunteer(create_campaign, seed):
    rng = random.Random(seed)
    votes, answers = reference.generate_random_campaign(rng, max_votes=9)
    names = {subject: rng.choices(["p", "q", "r", ""], k=len(choices)) for subject, choices in votes.items()}
    votes["solo"], names["solo"], answers["solo"] = ["A", "A"], ["p", "p"], "A"
    rows = [
        [subject, name, choice]
        for subject in votes
        for name, choice in zip(names[subject], votes[subject], strict=True)
    ]
    directory = create_campaign(
        [["subject_id", "volunteer", "choice"], *rows],
        None,
        votes_toml='repeats = "keep"',
        prefix_toml=LEAVE_ONE_OUT_TOML,
        runs={"m": answers},
    )
    volunteer_scores, model_scores = [], []
    for subject, choices in votes.items():
        # Each vote without a name counts as a distinct volunteer.
        volunteers = [name or index for index, name in enumerate(names[subject])]
        if len(set(volunteers)) > 1:
            volunteer_scores.append(reference.compute_agreement(choices, None, volunteers))
            model_scores.append(reference.compute_agreement(choices, answers[subject], volunteers))
    expected_volunteer_score = approx_exact(float(mean(volunteer_scores)))
    expected_model_score = approx_exact(float(mean(model_scores)))
    average_sql = "select avg(score) as score from (select avg(score) as score from scored_votes group by subject_id)"
    assert compute_scores(directory).average_volunteer == expected_volunteer_score
    assert query_rows(directory, average_sql) == [{"score": expected_volunteer_score}]
    assert query_rows(directory, "select score from model_scores") == [{"score": expected_model_score}]


def test_five_uniformly_random_binary_votes_have_agreement_one_half(create_campaign):
    directory = create_campaign(dict(enumerate(product("HT", repeat=5))), None, prefix_toml=LEAVE_ONE_OUT_TOML)
    assert compute_scores(directory).average_volunteer == approx_exact(0.5)
    assert "agreement with the other volunteers, not accuracy" in " ".join(run_cli("compute", directory).stdout.split())
    assert query_rows(directory, "from crowd_curve") == query_rows(directory, "from sensitivity") == []


def test_consensus_targets_give_no_crowd_curve_and_no_worth(create_campaign):
    votes = dict(enumerate(product("HT", repeat=5)))
    runs = {"m": {subject: max("HT", key=choices.count) for subject, choices in votes.items()}}
    directory = create_campaign(votes, None, prefix_toml='method = "consensus_target"\nmin_consensus = 0.5', runs=runs)
    assert query_rows(directory, "from crowd_curve") == []
    assert query_rows(directory, "select worth_volunteers, last_k from model_worth") == [
        {"worth_volunteers": None, "last_k": None}
    ]


def test_leave_one_out_rejects_a_listed_subject_with_one_vote(create_campaign):
    directory = create_campaign({1: "AB", 2: "A"}, [["subject_id"], [1], [2]], prefix_toml=LEAVE_ONE_OUT_TOML)
    assert "subject 2 is left with fewer than two votes" in run_cli_expecting_error("compute", directory)


def test_consensus_target_retains_subjects_strictly_above_min_consensus(create_campaign):
    votes = {1: "AAAAB", 2: "AAAAAAAAAB", 3: "BB"}
    directory = create_campaign(votes, None, prefix_toml=CONSENSUS_TOML, runs={"m": {2: "A", 3: "A"}})
    result = zoobench_duck.compute(directory)
    assert compute_scores(result) == (approx_exact(0.95), None, 0.5)
    assert result["ledger"] == {"not_in_cohort": 5, "retained": 12}
    assert result["inputs"]["settings"] == {"min_consensus": 0.8}
    assert json.loads(run_cli("compare", directory, "--json").stdout)["models"][0]["score"] == 0.5


@pytest.mark.parametrize(
    ("method", "prefix_toml", "expected_message"),
    [("leave_one_out", LEAVE_ONE_OUT_TOML, "not accuracy"), ("consensus_target", CONSENSUS_TOML, "volunteer-derived")],
)
def test_every_output_names_the_method(create_campaign, tmp_path, method, prefix_toml, expected_message):
    directory = create_campaign({1: "AA", 2: "BBB"}, None, prefix_toml=prefix_toml, runs={"m": {1: "A", 2: "A"}})
    outputs = [run_cli(command, directory).stdout for command in ("compute", "compare")]
    for name in ("page.html", "note.md"):
        run_cli("report", directory, "-o", name)
        outputs.append((tmp_path / name).read_text(encoding="utf-8"))
    assert all(expected_message in " ".join(output.split()) and method in output for output in outputs)
    assert method in run_cli("sql", directory).stdout.splitlines()[0]
    assert method in run_cli("query", directory, "select 1").stderr


def test_thousands_of_distinct_answers_fit_a_200_mb_memory_limit(create_campaign):
    """Materializing the leading choices of the remaining votes, for each vote, would take 40 million rows."""
    votes = {subject: [f"answer {index}" for index in range(2000)] for subject in range(10)}
    directory = create_campaign(
        votes, None, prefix_toml=LEAVE_ONE_OUT_TOML, runs={"m": dict.fromkeys(votes, "answer 7")}
    )
    assert compute_scores(zoobench_duck.compute(directory, memory_limit="200MB")).average_volunteer == 0
    assert query_rows(directory, "select score from model_scores", "--memory-limit", "200MB") == [
        {"score": approx_exact(1 / 2000)}
    ]
