"""Each variant of `sensitivity` equals a real recomputation with that setting, under each method."""

import random

import pytest

import zoobench_duck
from tests import exports
from tests.conftest import approx_exact, query_rows, run_cli, run_cli_expecting_error

METHOD_SETTINGS = {
    "direct_target": "",
    "consensus_target": 'method = "consensus_target"\nmin_consensus = 0.6',
    "leave_one_out": 'method = "leave_one_out"',
}
VARIANT_TABLES = {
    "without_repeats": "repeat_effect",
    "without_before_launch": "launch_effect",
    "without_anonymous": "baselines_without_anonymous",
}
"""`sensitivity` has no rows under leave_one_out, but these tables behind it do."""


def generate_votes(seed):
    """Return export rows from few volunteers, with repeats, anonymous votes and votes before launch."""
    rng = random.Random(seed)
    logins = ["login-1", "login-2", "login-3", "login-4", "not-logged-in-1", "not-logged-in-2"]
    return [
        exports.build_row(
            subject,
            rng.choices("ABC", weights=[6, 3, 1])[0],
            user_name=rng.choice(logins),
            metadata='{"live_project":false}' if rng.random() < 0.3 else '{"live_project":true}',
        )
        for subject in range(1, 31)
        for _ in range(rng.randint(1, 7))
    ]


def recompute_baselines(directory):
    """Return the rows that a variant should have, from a campaign that has the variant as its own setting."""
    result = zoobench_duck.compute(directory)
    return [
        {
            "baseline": name,
            "score": approx_exact(result["baselines"][name]["score"]),
            "n_subjects": result["n_subjects"],
            "n_votes": result["n_votes"],
        }
        for name in ("average_volunteer", "volunteer_plurality")
        if result["baselines"][name]
    ]


@pytest.mark.parametrize(("repeats", "seed"), [("keep", 1), ("first", 2)])
@pytest.mark.parametrize("method", METHOD_SETTINGS)
def test_each_variant_equals_a_recomputation(create_campaign, method, repeats, seed):
    votes = generate_votes(seed)
    targets = {subject: "AB"[subject % 2] for subject in range(1, 31)} if method == "direct_target" else None

    def create_variant(votes, votes_toml):
        return create_campaign(
            votes, targets, votes_toml, targets_toml='unvoted = "drop"', prefix_toml=METHOD_SETTINGS[method]
        )

    rules_toml = f'repeats = "{repeats}"\nlive_only = false'
    logged_in_votes = [vote for vote in votes if not vote["user_name"].startswith("not-logged-in")]
    expected_by_variant = {
        "without_repeats": recompute_baselines(create_variant(votes, 'repeats = "first"\nlive_only = false')),
        "without_before_launch": recompute_baselines(create_variant(votes, rules_toml.replace("false", "true"))),
        "without_anonymous": recompute_baselines(create_variant(logged_in_votes, rules_toml)),
    }

    columns = "baseline, score, n_subjects, n_votes"
    connection = zoobench_duck.connect(create_variant(votes, rules_toml), tables=["sensitivity"])
    for variant, expected_rows in expected_by_variant.items():
        if method != "leave_one_out":
            source = f"sensitivity where variant = '{variant}'"
        elif variant == "without_repeats" and repeats == "first":
            source = "baselines, summary where score is not null"  # there is no repeat left to remove
        else:
            source = f"{VARIANT_TABLES[variant]} where score is not null"
        rows = connection.execute(f"select {columns} from {source} order by baseline").fetchall()
        assert [dict(zip(columns.split(", "), row, strict=True)) for row in rows] == expected_rows, variant


EXCLUDED_AS_WRONG_SQL = (
    "select baseline, score, n_subjects, n_votes from sensitivity where variant = 'excluded_as_wrong'"
)


@pytest.mark.parametrize(("repeats", "seed"), [("keep", 1), ("first", 2)])
def test_excluded_as_wrong_equals_a_recomputation_without_the_exclusion(create_campaign, repeats, seed):
    votes, targets = generate_votes(seed), {subject: "AC"[subject % 2] for subject in range(1, 31)}
    votes_toml = f'repeats = "{repeats}"\nlive_only = false'
    directory = create_campaign(votes, targets, f'{votes_toml}\nexclude = "B"', targets_toml='unvoted = "drop"')
    scored_targets = {row["subject_id"]: row["target"] for row in query_rows(directory, "from targets")}
    assert len(scored_targets) < len(targets)
    expected_rows = recompute_baselines(create_campaign(votes, scored_targets, votes_toml))
    assert query_rows(directory, EXCLUDED_AS_WRONG_SQL) == expected_rows


@pytest.mark.parametrize(
    ("prefix_toml", "expected_scores"),
    [
        ('[scorer]\nname = "within"\nscale = ["X", "A", "B"]', [0.4, 0]),
        ('[scorer]\nname = "overlap"', [0.4, 0]),
        ('method = "consensus_target"\nmin_consensus = 0.5', [0.4]),
        ('method = "leave_one_out"', []),
    ],
)
def test_an_excluded_vote_scores_zero_under_each_scorer_and_method(create_campaign, prefix_toml, expected_scores):
    directory = create_campaign({1: "AAXXX"}, {1: "A"}, 'exclude = "X"', prefix_toml=prefix_toml)
    assert [row["score"] for row in query_rows(directory, EXCLUDED_AS_WRONG_SQL)] == approx_exact(expected_scores)


@pytest.fixture
def create_consensus_campaign(create_campaign):
    """Return a function that takes each subject's (volunteer, choice) pairs, in the order of their vote ids."""

    def create(votes_by_subject, votes_toml=""):
        votes = [[subject, *vote] for subject, subject_votes in votes_by_subject.items() for vote in subject_votes]
        rows = [["vote_id", "subject_id", "volunteer", "choice"], *([n, *vote] for n, vote in enumerate(votes, 1))]
        return create_campaign(rows, None, votes_toml, prefix_toml='method = "consensus_target"\nmin_consensus = 0.6')

    return create


def test_the_figure_for_first_votes_uses_their_own_consensus(create_consensus_campaign):
    """All votes give the target B, by 4 of 6. First votes give A, by 2 of 3."""
    votes = {1: [("p", "A"), ("q", "A"), ("r", "B"), ("r", "B"), ("r", "B"), ("r", "B")], 2: [("p", "A")]}
    directory = create_consensus_campaign(votes, 'repeats = "keep"')
    assert query_rows(directory, "select score, n_repeats from repeat_effect") == [
        {"score": approx_exact((2 / 3 + 1) / 2), "n_repeats": 3}
    ]


def test_compute_stops_if_repeats_keep_a_subject_from_a_consensus(create_consensus_campaign):
    """Subject 1 is tied, and so not scored, only because of the repeat."""
    votes = {1: [("p", "A"), ("q", "A"), ("r", "B"), ("r", "B")], 2: [("p", "A"), ("q", "A")]}
    message = run_cli_expecting_error("compute", create_consensus_campaign(votes))
    assert "100.0% with them and 83.3% with first votes only" in message

    output = " ".join(run_cli("compute", create_consensus_campaign(votes, 'repeats = "keep"')).stdout.split())
    assert "Kept 1 repeat vote" in output
    assert "would be 83.3% (-16.7 points)" in output


def test_compute_stops_if_only_repeats_make_any_consensus(create_consensus_campaign):
    votes = {1: [("p", "A"), ("q", "B"), ("q", "B")]}
    assert "undefined with first votes only" in run_cli_expecting_error("compute", create_consensus_campaign(votes))
    output = " ".join(run_cli("compute", create_consensus_campaign(votes, 'repeats = "keep"')).stdout.split())
    assert "no subject would be left" in output
