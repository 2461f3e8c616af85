import bz2
import csv
import gzip
import json
import random
import zipfile

import pytest

import zoobench_duck
from tests import exports
from tests.conftest import (
    BaselineScores,
    compute_scores,
    query_column,
    query_rows,
    replace_in_file,
    run_cli_expecting_error,
)
from tests.exports import EXPORT_HEADER, build_question, build_row, build_shortcut, build_survey
from tests.made_up import write_rows
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.loading import load_files

DROPDOWN_VALUE = {"select_label": "Habitat", "option": True, "value": "a1b2"}
ANNOTATION_BUILDERS = {
    "single": lambda label: [build_question(label)],
    "multiple": lambda label: [build_question([label])],
    "survey": lambda label: [build_survey(label)],
    "newer survey": lambda label: [build_survey(label) | {"taskType": "survey"}],
    "survey object": lambda label: [{"task": "T1", "value": {"choice": label}}],
    "older dropdown": lambda label: [{"task": "T1", "value": [DROPDOWN_VALUE | {"label": label}]}],
    "newer dropdown": lambda label: [
        {"task": "T1", "task_type": "dropdown-simple", "value": DROPDOWN_VALUE | {"label": label}}
    ],
    "typed dropdown": lambda label: [{"task": "T1", "value": [DROPDOWN_VALUE | {"option": False, "value": label}]}],
    "combo": lambda label: [
        {"task": "T5", "task_label": None, "value": [{"error": "x"}, build_question([], "T2"), build_question(label)]}
    ],
    "loop with an empty iteration": lambda label: [build_survey(), build_survey(label)],
    "shortcut": lambda label: [build_survey(), build_shortcut(label)],
}
UNRELATED_ANNOTATIONS = [
    {"task": "T7"},
    build_question(3, "T10"),
    {"task": "T6", "value": [{"x": 1.5}]},
    build_question('a\\"\n,', "T4"),
    None,
    5,
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_random_votes_round_trip_in_every_annotation_format(create_campaign, seed):
    rng = random.Random(seed)
    labels = ["Round", 'Say "hi", <b>', "\u00e9\u4e2d", "back\\slash", "1"]
    expected_votes, rows = [], []
    for build_annotations in list(ANNOTATION_BUILDERS.values()) * 10:
        subject_id, choice = str(rng.randrange(5)), rng.choice(labels)
        expected_votes.append({"subject_id": subject_id, "choice": choice})
        annotations = build_annotations(choice) + rng.sample(UNRELATED_ANNOTATIONS, 2)
        rng.shuffle(annotations)
        rows.append(build_row(subject_id, annotations=json.dumps(annotations, sort_keys=rng.random() < 0.5)))
    directory = create_campaign(rows, dict.fromkeys(range(5), "Round"), votes_toml='shortcut = "T9"')
    sql = "select subject_id, choice from screened_votes where outcome = 'retained' order by vote_id"
    assert query_rows(directory, sql) == expected_votes


def test_empty_unreadable_and_multiple_answers_are_not_scored(create_campaign):
    rows_by_outcome = {
        "no_answer": [
            build_row(1, build_question(None)),
            build_row(1, build_question([])),
            build_row(1, build_question(" ")),
            build_row(1, build_question("B", "T2")),
            build_row(1),
            build_row(1, build_question([{"select_label": "x"}])),
        ],
        "unreadable": [
            build_row(1, build_question("unknown answer label")),
            build_row(1, build_question(1)),
            build_row(1, build_question([0])),
            build_row(1, build_question([{"x": 1}])),
            build_row(1, build_question(True)),
        ],
        "several_choices": [
            build_row(1, build_question(["1", "B"])),
            build_row(1, build_survey("1", "1")),
            build_row(1, "1", "B"),
            build_row(1, build_shortcut("1"), build_shortcut("B")),
        ],
        "retained": [build_row(1, "1")],
    }
    rows, expected_outcomes = [], []
    for outcome, outcome_rows in rows_by_outcome.items():
        rows += outcome_rows
        expected_outcomes += [outcome] * len(outcome_rows)
    directory = create_campaign(rows, {1: "1"}, votes_toml='shortcut = "T9"')
    assert query_column(directory, "select outcome from screened_votes order by vote_id") == expected_outcomes
    assert compute_scores(directory) == BaselineScores(
        average_volunteer=1, volunteer_plurality=1, permutation_reference=1
    )


@pytest.mark.slow
def test_a_shortcut_must_be_declared_or_ignored(create_campaign):
    rows = [build_row(1, build_survey("DEER")), build_row(1, build_survey(), build_shortcut("Nothing here"))]
    message = run_cli_expecting_error("compute", create_campaign(rows, {1: "Deer"}))
    assert "line 3: classification 1001 leaves task T1 empty and answers the shortcut T9" in message
    directory = create_campaign(rows, {1: "Deer"}, votes_toml='shortcut = "T9"')
    assert compute_scores(directory).average_volunteer == 0.5
    directory = create_campaign(rows, {1: "Deer"}, votes_toml='ignore_shortcut = "T9"')
    assert compute_scores(directory).average_volunteer == 1


ROWS = [
    build_row(1, "A"),
    build_row(1, "B"),
    build_row(1, "B", gold_standard="true"),
    build_row(2, "A"),
    build_row(3, "A"),
]
TARGETS = {1: "A", 2: "A"}
EXPECTED_LEDGER = {"not_in_cohort": 1, "gold_standard": 1, "retained": 3}


def replace_with_zip(path):
    content = path.read_bytes()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/export.csv", content)
        archive.writestr("__MACOSX/._export.csv", "x")
        archive.writestr("README.txt", "x")


def create_rewriter(transform):
    """Return a function that replaces the bytes of the file at `path` with `transform` of them."""
    return lambda path: path.write_bytes(transform(path.read_bytes()))


def write_as_data_frame(path, null_text, true_text, **dialect):
    """Write ROWS as R or pandas does: with an unnamed index column, and its own literals for null and true."""
    rows = []
    for index, export_row in enumerate(ROWS):
        gold_standard = true_text if "gold_standard" in export_row else null_text
        rows.append({"": index, "user_id": null_text, **export_row, "gold_standard": gold_standard})
    exports.write_export(path, rows, ["", *EXPORT_HEADER], **dialect)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rewrite_export",
    [
        pytest.param(create_rewriter(gzip.compress), id="gzip"),
        pytest.param(create_rewriter(bz2.compress), id="bz2"),
        pytest.param(replace_with_zip, id="zip"),
        pytest.param(create_rewriter(lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")), id="bom-crlf"),
        pytest.param(create_rewriter(lambda content: content.replace(b"\n", b"\r\n", 2)), id="mixed-line-endings"),
        pytest.param(create_rewriter(lambda content: content.rstrip()), id="no-trailing-newline"),
        pytest.param(create_rewriter(lambda content: content.replace(b"Made up", b"Caf\xe9")), id="latin-1-unused"),
        pytest.param(lambda path: exports.write_export(path, ROWS, EXPORT_HEADER[::-1]), id="reordered"),
        pytest.param(lambda path: exports.write_export(path, ROWS, delimiter=";"), id="semicolons"),
        pytest.param(lambda path: write_as_data_frame(path, "NA", "TRUE", quoting=csv.QUOTE_NONNUMERIC), id="R"),
        pytest.param(lambda path: write_as_data_frame(path, "", "True"), id="pandas"),
    ],
)
def test_compression_and_csv_dialect_do_not_change_the_result(create_campaign, rewrite_export):
    directory = create_campaign(ROWS, TARGETS)
    rewrite_export(directory / "votes.csv")
    result = zoobench_duck.compute(directory)
    assert compute_scores(result).average_volunteer == 0.75
    assert result["ledger"] == EXPECTED_LEDGER
    assert result["n_volunteers"] == 3


@pytest.mark.slow
def test_overlapping_exports_are_deduplicated_unless_they_conflict(create_campaign):
    directory = create_campaign(ROWS, TARGETS)
    later_rows = [
        build_row(1, "B", classification_id=1001, user_name="not-logged-in-ab"),
        build_row(2, "B", classification_id=2000),
    ]
    exports.write_export(directory / "later.csv", later_rows, EXPORT_HEADER[::-1])
    replace_in_file(directory / "campaign.toml", '"votes.csv"', '["votes.csv", "later.csv"]')
    result = zoobench_duck.compute(directory)
    assert compute_scores(result).average_volunteer == 0.5
    assert result["ledger"] == {"not_in_cohort": 1, "gold_standard": 1, "duplicate": 1, "retained": 4}
    replace_in_file(directory / "later.csv", '""B""', '""A""')
    assert "the rows of classification 1001 conflict" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("votes_toml", "column_name", "retained_values", "filtered_values"),
    [
        (
            'versions = { min = "12.9", max = "12.10" }',
            "workflow_version",
            ["12.9", "12.10"],
            ["12.1", "12.11", "2.10"],
        ),
        (
            "since = 2024-03-05\nuntil = '2024-03-06'",
            "created_at",
            ["2024-03-05 00:00:00 UTC", "2024-03-06 23:59:59 UTC"],
            ["2024-03-04 23:59:59 UTC", "2024-03-07 00:00:00 UTC", "2024-03-05T01:00:00+02:00"],
        ),
        ("until = 2024-03-05T12:00:00+02:00", "created_at", ["2024-03-05 10:00:00 UTC"], ["2024-03-05 10:00:01 UTC"]),
        ("live_only = true", "metadata", ['{"live_project":true}'], ['{"live_project":false}', "{}"]),
        ('exclude_volunteers = "team.txt"', "user_name", ["login-b"], ["login-a", "Login-C"]),
    ],
)
def test_export_filters_retain_only_matching_rows(
    create_campaign, votes_toml, column_name, retained_values, filtered_values
):
    retained_rows = [build_row(1, "A", **{column_name: value}) for value in retained_values]
    filtered_rows = [build_row(1, "B", **{column_name: value}) for value in filtered_values]
    directory = create_campaign(retained_rows + filtered_rows, {1: "A"}, votes_toml=votes_toml)
    (directory / "team.txt").write_bytes(b"\xef\xbb\xbf LOGIN-A \r\n\r\n@login-c\n")
    result = zoobench_duck.compute(directory)
    assert compute_scores(result).average_volunteer == 1
    assert result["ledger"] == {"filtered": len(filtered_values), "retained": len(retained_values)}
    assert "login" not in json.dumps(result).lower()


def test_a_version_that_may_have_lost_a_trailing_zero_is_rejected(create_campaign):
    directory = create_campaign(ROWS, TARGETS, votes_toml='versions = { min = "12.9" }')
    rows = [export_row | {"workflow_version": "12.1"} for export_row in ROWS]
    exports.write_export(directory / "votes.csv", rows, ["", *EXPORT_HEADER])
    assert "may have lost a trailing zero" in run_cli_expecting_error("compute", directory)


def test_a_date_that_a_spreadsheet_reformatted_is_rejected(create_campaign):
    directory = create_campaign(
        [build_row(1, "A", created_at="05/03/2024 10:11")], {1: "A"}, votes_toml="since = 2024-01-01"
    )
    assert "line 2: classification 1000 has no created_at" in run_cli_expecting_error("compute", directory)


def test_repeats_first_does_not_merge_anonymous_volunteers(create_campaign):
    user_names = ["not-logged-in-aa", "not-logged-in-bb", "not-logged-in-aa", "not-logged-in", "not-logged-in", ""]
    rows = [build_row(1, "A", user_name=user_name, user_id="NA") for user_name in user_names]
    directory = create_campaign(rows, {1: "A"}, votes_toml='repeats = "first"')
    assert zoobench_duck.compute(directory)["ledger"] == {"repeat": 1, "retained": 5}


@pytest.mark.slow
def test_targets_from_gold_standard_votes(create_campaign):
    rows = [
        build_row(1, "A", gold_standard="true"),
        build_row(1, "B", gold_standard="true", workflow_id=8),
        build_row(1, "A"),
        build_row(1, "B"),
        build_row(2, "B"),
    ]
    settings = {"votes_toml": "workflow = 7", "targets_toml": "gold_standard = true"}
    result = zoobench_duck.compute(create_campaign(rows, None, **settings))
    assert compute_scores(result).average_volunteer == 0.5
    assert result["n_subjects"] == 1
    directory = create_campaign([*rows, build_row(1, "B", gold_standard="true")], None, **settings)
    assert "conflicting targets: A and B" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
@pytest.mark.parametrize("metadata_key", ["#Label", '//a.b"~'])
def test_targets_from_subject_metadata(create_campaign, metadata_key):
    metadata_by_subject = {1: {metadata_key: "A", "subject_id": "x"}, 2: {metadata_key: 3}, 3: {}}
    votes = [(1, "A"), (1, "B"), (2, "3"), (3, "A")]
    expected_scores = BaselineScores(average_volunteer=0.75, volunteer_plurality=0.75, permutation_reference=0.5)
    rows = [
        build_row(subject_id, choice, subject_data=json.dumps({subject_id: metadata_by_subject[subject_id]}))
        for subject_id, choice in votes
    ]
    directory = create_campaign(rows, None, targets_toml=f"metadata_key = '{metadata_key}'")
    assert compute_scores(directory) == expected_scores

    rows = [build_row(subject_id, choice) for subject_id, choice in votes]
    directory = create_campaign(rows, None, targets_toml=f"metadata_key = '{metadata_key}'\nfile = 'subjects.csv'")
    subject_rows = [["subject_id", "workflow_id", "subject_set_id", "metadata", "locations"]]
    for subject_id, metadata in metadata_by_subject.items():
        for workflow_id in (7, 8):
            subject_rows.append([subject_id, workflow_id, 1, json.dumps(metadata), "{}"])
    write_rows(directory / "subjects.csv", subject_rows)
    assert compute_scores(directory) == expected_scores


@pytest.mark.slow
@pytest.mark.parametrize(
    ("votes_toml", "expected_message"),
    [
        ("", "several workflows: 7, 8"),
        ("workflow = 9", "Workflows found: 7, 8"),
        ('workflow = 7\ntask = "T0"', "Tasks found: T1, T2."),
    ],
)
def test_an_ambiguous_or_unknown_workflow_or_task_is_rejected(create_campaign, votes_toml, expected_message):
    rows = [build_row(1, "A", build_question("x", "T2")), build_row(1, build_question("A", "T0"), workflow_id=8)]
    directory = create_campaign(rows, {1: "A"}, votes_toml=votes_toml)
    assert expected_message in run_cli_expecting_error("compute", directory)


def test_duplicates_that_differ_in_gold_standard_are_rejected(create_campaign):
    rows = [
        build_row(1, "A", classification_id=5),
        build_row(1, "A", classification_id=5, gold_standard="true"),
        build_row(1, "B"),
    ]
    assert "conflict" in run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}))


def test_a_subject_group_outside_the_cohort_does_not_require_a_workflow(create_campaign):
    directory = create_campaign([build_row(1, "A"), build_row("8;9", "A", workflow_id=2)], {1: "A"})
    assert compute_scores(directory).average_volunteer == 1


def test_answers_to_other_tasks_are_not_loaded(create_campaign):
    def build_drawing(x):
        return {"task": "T6", "value": [{"x": x, "y": y, "tool": 0} for y in range(40)]}

    rows = [
        build_row(1, "AB"[index % 2], build_drawing(index), build_question(f"note {index}", "T4"))
        for index in range(200)
    ]
    combo_row = build_row(1, {"task": "T5", "value": [build_drawing(0), build_question("A")]})
    directory = create_campaign([*rows, combo_row], {1: "A"})
    with CampaignSession(load_campaign(directory), Options()) as session:
        load_files(session, "raw_vote_lines", "votes", session.vote_files)
        loaded_answers = {line["answer"] for line in session.runner.fetch_table("raw_vote_lines")}
    assert len(loaded_answers) == 3
    assert max(map(len, loaded_answers)) < 250
    assert compute_scores(directory).average_volunteer == 101 / 201
