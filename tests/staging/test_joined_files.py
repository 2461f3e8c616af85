"""Concatenated files, and files whose vote ids collide."""

import pytest

import zoobench_duck
from tests import exports
from tests.conftest import approx_exact, compute_scores, replace_in_file, run_cli, run_cli_expecting_error
from tests.exports import EXPORT_HEADER, build_row
from tests.made_up import write_rows

VOTES_CSV = "subject_id,choice,volunteer\n1,Fox,login-a\n2,Deer,login-a\n"
TARGETS = {1: "Fox", 2: "Deer"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "appended_csv",
    [
        VOTES_CSV,
        "subject_id,volunteer,choice\n1,login-b,Fox\n",
        '\ufeff"Subject ID","Choice","Volunteer"\n1,Fox,login-b\n',
        "choice,who,subject_id\nFox,login-b,1\n",
    ],
    ids=["identical", "reordered", "reformatted", "renamed"],
)
def test_a_header_row_among_the_votes_is_rejected(create_campaign, cache_directory, appended_csv):
    directory = create_campaign((VOTES_CSV + appended_csv).encode(), TARGETS)
    assert "votes.csv, line 4: a header row occurs among the data" in run_cli_expecting_error("compute", directory)


def test_a_choice_may_equal_a_column_name(create_campaign):
    votes = [["subject_id", "choice", "other"], [1, "other", ""], [1, "A", "x"]]
    assert compute_scores(create_campaign(votes, {1: "A"})).average_volunteer == 0.5


@pytest.mark.slow
def test_a_header_row_among_targets_or_answers_is_rejected(create_campaign):
    targets = b"subject_id,target\n1,Fox\ntarget,subject_id\nDeer,2\n"
    directory = create_campaign(VOTES_CSV.encode(), targets, targets_toml='unvoted = "drop"')
    assert "targets.csv, line 3: a header row" in run_cli_expecting_error("compute", directory)
    answers = [["subject_id", "answer"], [1, "Fox"], ["answer", "subject_id"], ["Deer", 2]]
    directory = create_campaign(VOTES_CSV.encode(), TARGETS, runs={"m": answers})
    run_cli("compute", directory)
    assert "m.csv, line 3: a header row" in run_cli_expecting_error("compare", directory)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("targets", "settings"),
    [
        ({1: "A"}, {}),
        (None, {"prefix_toml": 'method = "leave_one_out"'}),
        (None, {"targets_toml": 'metadata_key = "k"'}),
    ],
    ids=["targets-file", "no-targets", "metadata"],
)
def test_an_export_concatenated_with_itself_counts_each_vote_once(create_campaign, targets, settings):
    rows = [build_row(1, choice, subject_data='{"1":{"k":"A"}}') for choice in ("A", "A", "B")]
    directory = create_campaign(rows, targets, **settings)
    expected_scores = compute_scores(directory)
    (directory / "votes.csv").write_bytes((directory / "votes.csv").read_bytes() * 2)
    result = zoobench_duck.compute(directory)
    assert compute_scores(result) == expected_scores
    assert result["ledger"] == {"not_in_cohort": 1, "duplicate": 3, "retained": 3}


def test_concatenated_exports_with_different_column_orders_are_rejected(create_campaign, tmp_path):
    directory = create_campaign([build_row(1, "A")], {1: "A"})
    reordered_header = [EXPORT_HEADER[1], EXPORT_HEADER[0], *EXPORT_HEADER[2:]]
    reordered_path = exports.write_export(tmp_path / "other.csv", [build_row(1, "B")], reordered_header)
    (directory / "votes.csv").write_bytes((directory / "votes.csv").read_bytes() + reordered_path.read_bytes())
    assert "line 3: a header row" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second_file_choices", "has_volunteers", "expected_score"),
    [(["A", "A", "B", "B"], True, 7 / 8), (["A", "A", "B", "B"], False, 7 / 8), (["A", "A", "A", "B"], True, 1)],
)
def test_vote_ids_that_restart_in_each_file_must_be_disabled(
    create_campaign, second_file_choices, has_volunteers, expected_score
):
    directory = create_campaign({}, {0: "A", 1: "A", 2: "A", 3: "B"}, targets_toml='unvoted = "drop"')
    for stem, choices in (("votes", ["A", "A", "A", "B"]), ("more", second_file_choices)):
        volunteer = f"login-{stem}" if has_volunteers else ""
        rows = [[index + 1, index, choice, volunteer] for index, choice in enumerate(choices)]
        write_rows(directory / f"{stem}.csv", [["vote_id", "subject_id", "choice", "volunteer"], *rows])
    replace_in_file(directory / "campaign.toml", '"votes.csv"', '["votes.csv", "more.csv"]')
    assert "columns.id" in run_cli_expecting_error("compute", directory)
    replace_in_file(directory / "campaign.toml", "[targets]", 'columns.id = ""\n[targets]')
    result = zoobench_duck.compute(directory)
    assert result["n_votes"] == 8
    assert compute_scores(result).average_volunteer == approx_exact(expected_score)


def test_overlapping_tables_are_deduplicated(create_campaign):
    header = ["vote_id", "subject_id", "choice", "volunteer"]
    directory = create_campaign([header, [1, 1, "A", "p"], [2, 1, "B", "q"]], {1: "A"})
    write_rows(directory / "more.csv", [header, [2, 1, "b", "Q"], [3, 1, "A", "r"]])
    replace_in_file(directory / "campaign.toml", '"votes.csv"', '["votes.csv", "more.csv"]')
    assert zoobench_duck.compute(directory)["ledger"] == {"duplicate": 1, "retained": 3}


def test_vote_ids_that_restart_within_one_table_are_rejected(create_campaign):
    rows = [["vote_id", "subject_id", "choice"], [1, 1, "A"], [1, 1, "B"], [1, 1, "B"], [2, 1, "A"]]
    assert "neither duplicates nor one vote" in run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}))
