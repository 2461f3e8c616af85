"""The `keep` and `drop` filters: value matching, warnings for unmatched values, and privacy checks."""

from pathlib import Path

import pytest

import zoobench_duck
from tests.conftest import compute_scores, replace_in_file, run_cli, run_cli_expecting_error

VOLUNTEERS = ["ann", "bob", "cyd", "dee"]
TARGETS = {0: "A", 1: "A", 2: "A"}


def build_vote_rows(column_name, cells, has_volunteers=True):
    """Return a header and the votes of four volunteers on three subjects.

    `cells` holds each volunteer's value of `column_name`. Only the last volunteer votes incorrectly.
    """
    rows = [["subject_id", "choice", column_name, "volunteer" if has_volunteers else "unused"]]
    for subject_id in TARGETS:
        for choice, cell, volunteer in zip(["A", "A", "A", "B"], cells, VOLUNTEERS, strict=True):
            rows.append([subject_id, choice, cell, volunteer])
    return rows


@pytest.mark.slow
def test_boolean_filters_match_equivalent_literals(create_campaign):
    for cells, votes_toml in (
        (["0", "0", "0", "1"], "drop.spam = true"),
        (["0.0e+00", "0", "0", "1.000e+00"], "drop.spam = true"),
        (["no", "N", "0.0", "Yes"], "keep.spam = false"),
        (["False", "False", "False", "TRUE"], "drop.spam = 1"),
    ):
        directory = create_campaign(build_vote_rows("spam", cells), TARGETS, votes_toml=votes_toml)
        assert compute_scores(directory).average_volunteer == 1
    votes = build_vote_rows("base", ["1", "A", "G", "T"])
    directory = create_campaign(votes, TARGETS, votes_toml="drop.base = 'T'", prefix_toml="public_columns = 'base'")
    assert compute_scores(directory).average_volunteer == 1


@pytest.mark.slow
def test_an_unmatched_drop_warns_with_the_column_values(create_campaign):
    targets = [
        ["subject_id", "target", "site"],
        [0, "A", "north"],
        [0, "A", "Ann"],
        [1, "A", "north"],
        [1, "A", "Ann"],
        [2, "A", "north"],
        [2, "A", "Ann"],
    ]
    directory = create_campaign(
        build_vote_rows("status", ["ok", "ok", "ok", "I am login-dee"]),
        targets,
        votes_toml="drop.status = 'spam'",
        targets_toml="drop.site = ['lab', 'zoo']",
        suffix_toml="[selection]",
        runs={"m": TARGETS},
    )
    for command, *arguments in (
        ["compute"],
        ["compare"],
        ["report", "--format", "md"],
        ["prepare", "--out", "frozen"],
        ["query", "from consensus"],
    ):
        output = " ".join(run_cli(command, directory, *arguments).output.split())
        for statement, advice in (
            ('drop removed no row: no status is "spam".', 'That column holds "ok" and 1 other value.'),
            ('drop removed no row: no site is "lab" or "zoo".', 'That column holds "north" and 1 other value.'),
        ):
            assert statement in output
            assert (f"{statement} {advice}" in output) == (command != "report")
    run_cli("verify", "frozen")
    replace_in_file(directory / "votes.csv", "I am login-dee", "spam")
    assert "no status" not in run_cli("compute", directory).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column_name", "cells", "has_volunteers"),
    [
        ("c7", ["login-1", "login-2", "login-3", "login-4"], True),
        ("c7", ["login-1", "login-2", "login-3", "login-4"], False),
        ("c7", ["bob", "cyd", "bob", "ann"], True),
        ("c7", ["", "", "", "login-4@example.org"], True),
        ("checkedBy", ["login-1", "login-1", "login-1", "login-4"], True),
    ],
    ids=["unique-per-volunteer", "unique-without-volunteer-ids", "other-volunteers", "email-address", "column-name"],
)
def test_a_filter_on_an_identifying_column_is_rejected_under_any_name(
    create_campaign, column_name, cells, has_volunteers
):
    votes = build_vote_rows(column_name, cells, has_volunteers)
    directory = create_campaign(
        votes, TARGETS, votes_toml=f"drop.{column_name} = '{cells[-1]}'", suffix_toml="[selection]"
    )
    for arguments in (["compute"], ["prepare", "--out", "frozen"]):
        assert f"the column {column_name} seems to identify people" in run_cli_expecting_error(*arguments, directory)
    assert not Path("frozen").exists()

    declaration = f"public_columns = ['{column_name}']\n"
    replace_in_file(directory / "campaign.toml", "[votes]", f"{declaration}[votes]")
    assert compute_scores(directory).average_volunteer == 1
    # Without the declaration, this is like a result that an earlier release stored. It must still verify.
    replace_in_file(directory / "campaign.toml", declaration, "")
    assert compute_scores(zoobench_duck.verify(directory)).average_volunteer == 1


@pytest.mark.parametrize(
    ("targets_toml", "suffix_toml"),
    [
        ("keep.c7 = 'login-1'", "[selection]"),
        ("columns.subgroup = 'c7'", "[selection]"),
        ("", "[selection]\nstrata = 'c7'"),
    ],
)
def test_a_volunteer_login_in_the_targets_is_not_published(create_campaign, targets_toml, suffix_toml):
    votes = [["subject_id", "choice", "volunteer"], [1, "A", "Login-1"]]
    targets = [["subject_id", "target", "c7"], [1, "A", "login-1"]]
    directory = create_campaign(votes, targets, targets_toml=targets_toml, suffix_toml=suffix_toml)
    assert "the column c7 seems to identify people" in run_cli_expecting_error("prepare", directory, "--out", "frozen")


@pytest.mark.slow
def test_a_column_with_values_shared_by_volunteers_is_public(create_campaign):
    for has_volunteers in (True, False):
        votes = build_vote_rows("site", ["north", "north", "south", "dee"], has_volunteers)
        directory = create_campaign(votes, TARGETS, votes_toml="drop.site = 'dee'")
        assert compute_scores(directory).average_volunteer == 1


def test_a_filter_on_alphabetic_logins_in_the_targets_is_rejected(create_campaign):
    votes = build_vote_rows("unused", ["1", "2", "3", "4"])
    targets = [["subject_id", "target", "c7"], [0, "A", "ann"], [1, "A", "bob"], [2, "A", "cyd"]]
    directory = create_campaign(votes, targets, targets_toml="drop.c7 = 'ann'")
    assert "the column c7 seems to identify people" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
def test_an_unmatched_drop_of_empty_cells_prints_no_login(create_campaign):
    for column_name, cells in (("reviewer_login", ["jane", "joe"]), ("c7", ["Jane Doe", "joe_42"])):
        votes = build_vote_rows(column_name, cells * 2)
        directory = create_campaign(votes, TARGETS, votes_toml=f"drop.{column_name} = ''")
        assert "That column holds 2 values." in " ".join(run_cli("compute", directory).stdout.split())


@pytest.mark.slow
def test_report_rejects_a_frozen_campaign_with_a_login_in_a_filter(create_campaign):
    pool_directory = create_campaign(
        build_vote_rows("user_login", VOLUNTEERS),
        TARGETS,
        prefix_toml="public_columns = 'user_login'",
        votes_toml="drop.user_login = 'dee'",
        suffix_toml="[selection]",
    )
    run_cli("prepare", pool_directory, "--out", "frozen")
    run_cli("compute", "frozen")
    replace_in_file(Path("frozen/campaign.toml"), 'public_columns = "user_login"', "")  # as an earlier release froze it
    run_cli("verify", "frozen")
    assert "seems to identify people" in run_cli_expecting_error("report", "frozen", "-o", "note.md")


@pytest.mark.slow
def test_a_filter_that_conflates_case_sensitive_codes_is_rejected(create_campaign):
    votes = build_vote_rows("genotype", ["AA", "AA", "AA", "aa"])
    targets = [["subject_id", "target", "genotype"], [0, "A", "AA"], [1, "A", "AA"], [2, "B", "aa"]]
    answers = [["subject_id", "answer", "genotype"], [0, "A", "AA"], [1, "A", "AA"], [2, "A", "aa"]]
    expected_message = 'genotype has "AA" and "aa"'
    directory = create_campaign(votes, TARGETS, votes_toml="keep.genotype = 'AA'")
    assert expected_message in run_cli_expecting_error("compute", directory)
    directory = create_campaign(votes, targets, targets_toml="drop.genotype = 'aa'")
    assert expected_message in run_cli_expecting_error("compute", directory)
    directory = create_campaign(
        votes, TARGETS, runs={"m": answers}, suffix_toml="[[runs]]\nfile = 'runs/m.csv'\nkeep.genotype = 'AA'"
    )
    run_cli("compute", directory)
    assert expected_message in run_cli_expecting_error("compare", directory)

    directory = create_campaign(votes, TARGETS, votes_toml="keep.genotype = ['AA', 'aa']")
    assert compute_scores(directory).average_volunteer == 0.75
    votes = build_vote_rows("site", ["North", "north", "NORTH", "east"])
    directory = create_campaign(votes, TARGETS, votes_toml="keep.site = 'north'", prefix_toml="public_columns = 'site'")
    assert compute_scores(directory).average_volunteer == 1
