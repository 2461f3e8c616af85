"""The consensus table, campaigns without targets, and subgroup scores."""

import re
from pathlib import Path

import pytest

import zoobench_duck
from tests.conftest import (
    REPOSITORY_ROOT,
    approx_exact,
    query_column,
    query_rows,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
    run_duckdb_shell,
)

EXPECTED_CONSENSUS_CSV = """\
subject_id,choice,n_votes,n_choice_votes,agreement,n_tied
1,A,4,3,0.75,1
2,A,2,1,0.5,2
2,B,2,1,0.5,2
3,C,1,1,1.0,1
"""


@pytest.mark.parametrize(
    ("targets", "prefix_toml"),
    [
        (None, ""),
        (None, 'method = "leave_one_out"'),
        (None, 'method = "consensus_target"\nmin_consensus = 0.9'),
        ({1: "A", 2: "A", 3: "A", 4: "A"}, ""),
    ],
)
def test_consensus_table_is_the_same_for_every_method(create_campaign, targets, prefix_toml):
    directory = create_campaign({1: "AABA", 2: "BA", 3: "C"}, targets, prefix_toml=prefix_toml)
    run_cli("query", directory, "from consensus", "-o", "labels.csv")
    assert Path("labels.csv").read_text() == EXPECTED_CONSENSUS_CSV
    assert run_duckdb_shell(run_cli("sql", directory, "consensus").stdout) == query_rows(directory, "from consensus")


def test_consensus_is_available_with_one_vote_per_subject_and_no_targets(create_campaign):
    directory = create_campaign({1: "A", 2: "B"}, None, prefix_toml='method = "leave_one_out"')
    assert query_column(directory, "select choice from consensus") == ["A", "B"]
    directory = create_campaign({1: "A"}, None)
    assert query_column(directory, "select outcome from screened_votes") == ["retained"]
    for arguments in (["query", directory, "from baselines"], ["compute", directory], ["verify", directory]):
        assert '"from consensus"' in run_cli_expecting_error(*arguments)
    assert zoobench_duck.connect(directory).sql("select choice from consensus").fetchall() == [("A",)]
    multiple_choice_directory = create_campaign({1: ["A", '["A", "B"]']}, None)
    assert "Rows left out: 1 several_choices" in run_cli("query", multiple_choice_directory, "from consensus").stderr
    assert '"from consensus"' in run_cli("init", "new", "--votes", directory / "votes.csv").stdout


@pytest.mark.parametrize(
    ("settings", "table", "expected_reason"),
    [
        ({"prefix_toml": 'method = "leave_one_out"'}, "crowd_curve", "leave_one_out has no targets"),
        (
            {"prefix_toml": 'method = "consensus_target"\nmin_consensus = 0.5'},
            "weighted_pluralities",
            "plurality is the target",
        ),
        ({"suffix_toml": '[scorer]\nname = "overlap"'}, "crowd_curve", "the scorer overlap credits others"),
        ({}, "subgroup_scores", "columns.subgroup"),
    ],
)
def test_inapplicable_table_is_empty_and_reports_the_reason(create_campaign, settings, table, expected_reason):
    directory = create_campaign({1: "AAB"}, {1: "A"}, **settings)
    result = run_cli("query", directory, f"from {table}", "--json")
    assert result.stdout == "[]\n"
    assert expected_reason in result.stderr
    connection = zoobench_duck.connect(directory, tables=[table])
    assert expected_reason in connection.execute("select comment from contents where name = ?", [table]).fetchone()[0]


def test_documented_scale_and_subgroup_examples(create_campaign):
    scale_toml, subgroup_toml = re.findall(r"```toml\n(.*?)```", (REPOSITORY_ROOT / "docs/more.md").read_text(), re.S)
    targets = [["subject_id", "target", "Drug"], [1, 1, "INH"], [2, 5, "inh "], [3, 5, "RIF"], [4, 5, ""]]
    pool_directory = create_campaign(
        {1: "123", 2: "5", 3: "9", 4: "5"},
        targets,
        suffix_toml=scale_toml + "[selection]",
        runs={"m": {1: 9, 2: 4, 3: 5, 4: 5}},
    )
    original_fingerprint = zoobench_duck.compute(pool_directory)["fingerprint"]
    replace_in_file(pool_directory / "campaign.toml", '[targets]\n\nfile = "targets.csv"\n', subgroup_toml)
    assert zoobench_duck.load_baselines(pool_directory)["fingerprint"] == original_fingerprint
    rows = query_rows(
        pool_directory, "from subgroup_scores where name != 'volunteer_plurality' and subgroup != '(blank)'"
    )
    assert [tuple(row.values()) for row in rows] == [
        ("average_volunteer", "INH", 2, approx_exact(5 / 6)),
        ("m", "INH", 2, 0.5),
        ("average_volunteer", "RIF", 1, 0),
        ("m", "RIF", 1, 1),
    ]
    run_cli("report", pool_directory, "-o", "page.html")
    assert re.search(r'By DRUG.*<th scope="row">INH</th><td>2</td>.*>83<', Path("page.html").read_text(), re.S)
    run_cli("prepare", pool_directory, "--out", "frozen")
    assert query_rows("frozen", "from subgroup_scores") == query_rows(
        pool_directory, "from subgroup_scores where name != 'm'"
    )
    (pool_directory / "targets.csv").write_text("subject_id,target,drug\n1,1,INH\n1,1,RIF\n")
    assert "subject 1 is in the subgroups INH and RIF" in run_cli_expecting_error("compute", pool_directory)


def test_bashthebug_subgroup_scores_by_drug(create_real_campaign):
    directory = create_real_campaign("bashthebug")
    replace_in_file(directory / "campaign.toml", 'target = "TRUTH_SET_1"', 'target = "TRUTH_SET_1", subgroup = "DRUG"')
    subgroup_rows = query_column(
        directory, "select [n_subjects, score] from subgroup_scores where subgroup = 'INH' and name != 'AMyGDA'"
    )
    assert subgroup_rows == [pytest.approx([743, 0.721139263], abs=1e-9), pytest.approx([743, 0.791274114], abs=1e-9)]


def test_subgroups_are_case_sensitive_for_codes_but_not_for_words(create_campaign):
    targets = [
        ["subject_id", "target", "kind"],
        [0, "A", "AA"],
        [1, "A", "Aa"],
        [2, "A", "aa"],
        [3, "A", "aa"],
        [4, "A", "AaBbCc"],
        [5, "A", "AABBCC"],
        [6, "A", "aabbcc"],
        [7, "A", "North Sea"],
        [8, "A", "north_sea"],
        [9, "A", "NORTH SEA"],
    ]
    selection_toml = "[selection]\nstrata = 'kind'\nquota = { AA = 1, aa = 2, 'north sea' = 3 }"
    pool_directory = create_campaign(
        dict.fromkeys(range(10), "A"), targets, targets_toml="columns.subgroup = 'kind'", suffix_toml=selection_toml
    )
    sql = "select subgroup, n_subjects from subgroup_scores where name = 'average_volunteer'"
    subject_counts = {row["subgroup"]: row["n_subjects"] for row in query_rows(pool_directory, sql)}
    assert subject_counts == {"AA": 1, "Aa": 1, "aa": 2, "AaBbCc": 1, "AABBCC": 1, "aabbcc": 1, "NORTH SEA": 3}
    run_cli("prepare", pool_directory, "--out", "frozen")
    frozen_counts = {row["subgroup"]: row["n_subjects"] for row in query_rows("frozen", sql)}
    assert frozen_counts == {"AA": 1, "aa": 2, "NORTH SEA": 3}
