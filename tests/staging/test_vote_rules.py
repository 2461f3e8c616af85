"""The rules that decide which cells and rows count as votes."""

from pathlib import Path

import duckdb
import pytest

import zoobench_duck
from tests.conftest import (
    approx_exact,
    compute_scores,
    query_column,
    query_rows,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
    unfreeze_campaign,
)
from tests.exports import build_question, build_row, build_shortcut, build_survey
from tests.made_up import write_rows


def capture_compute_output(directory):
    """Run `compute` on `directory`, and return its stdout with whitespace collapsed."""
    return " ".join(run_cli("compute", directory).stdout.split())


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["NA", "NaN", "nan", "null", "NULL", "<NA>", "#N/A", " NA "])
def test_a_missing_value_is_no_answer_unless_the_campaign_declares_it(create_campaign, cell):
    votes = {1: ["A", cell, cell], 2: [cell, "A"]}
    result = zoobench_duck.compute(create_campaign(votes, {1: "A", 2: "A"}))
    scores = compute_scores(result)
    assert (scores.average_volunteer, scores.volunteer_plurality) == (1, 1)
    assert result["ledger"] == {"no_answer": 3, "retained": 2}
    directory = create_campaign(votes, {1: "A", 2: cell})
    assert compute_scores(directory).average_volunteer == approx_exact(5 / 12)
    directory = create_campaign(votes, {1: "A", 2: "A"}, suffix_toml=f'[labels]\nA = []\nB = ["{cell}"]')
    assert compute_scores(directory).average_volunteer == approx_exact(5 / 12)
    directory = create_campaign(votes, {1: "A"}, votes_toml=f'exclude = "{cell}"')
    assert zoobench_duck.compute(directory)["ledger"]["excluded"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["None", "N/A", "na", "Null", "[blank]", "{x}"])
def test_other_null_like_strings_are_choices(create_campaign, cell):
    assert compute_scores(create_campaign({1: ["A", cell]}, {1: "A"})).average_volunteer == 0.5


def test_a_list_in_a_cell_is_parsed_into_choices(create_campaign):
    retained_cells = ['["A"]', '{"choices": ["A"]}', "['A']", '[{"choice": "A"}]', '["A", ""]', "{'choices': ['A']}"]
    several_choices_cells = [
        '["A", "B"]',
        '{"choices": ["A", "B"]}',
        "['A', 'B']",
        "[1, 2]",
        "['A' 'B']",
        """['A', "B's"]""",
    ]
    no_answer_cells = ["[]", '{"choices": []}', "[null]", "[nan]"]
    unreadable_cells = ['[{"x": 1}]', '[["A"]]']
    votes = {1: retained_cells + several_choices_cells + no_answer_cells + unreadable_cells}
    result = zoobench_duck.compute(create_campaign(votes, {1: "A"}))
    assert compute_scores(result).average_volunteer == 1
    assert result["ledger"] == {"retained": 6, "several_choices": 6, "no_answer": 4, "unreadable": 2}


def test_a_label_may_have_list_syntax(create_campaign):
    directory = create_campaign({1: ["[0, 10]", "[10, 20]"], 2: ["[10, 20]"]}, {1: "[0, 10]", 2: "[10, 20]"})
    assert compute_scores(directory).average_volunteer == 0.75


MTURK_HEADER = ["AssignmentId", "WorkerId", "AssignmentStatus", "subject_id", "choice", "Approve"]


@pytest.mark.slow
def test_rejected_assignments_require_one_of_the_suggested_filters(create_campaign):
    approved_row = ["3A", "login-a", "Approved", 1, "A"]
    rejected_row = ["3B", "login-b", "Rejected", 1, "B"]
    rows = [MTURK_HEADER, approved_row, rejected_row]
    message = run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}))
    for suggested_toml, expected_score in (
        ('drop = { AssignmentStatus = "Rejected" }', 1),
        ('keep = { AssignmentStatus = ["Approved", "Submitted", "Rejected"] }', 0.5),
    ):
        assert suggested_toml in message
        directory = create_campaign(rows, {1: "A"}, votes_toml=suggested_toml)
        assert compute_scores(directory).average_volunteer == expected_score
    assert compute_scores(create_campaign([MTURK_HEADER, approved_row], {1: "A"})).average_volunteer == 1


QUESTION_SHORTCUT = build_question(["Bad"], "T9")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("annotations", "expected_message", "expected_score_if_ignored"),
    [
        ([build_question(None), QUESTION_SHORTCUT], "leaves task T1 empty and answers the shortcut T9", 1),
        ([QUESTION_SHORTCUT], "leaves task T1 empty and answers the shortcut T9", 1),
        ([QUESTION_SHORTCUT, build_question("B")], "answers both task T1 and the shortcut T9", 0.4),
        ([build_survey("B"), build_shortcut("Bad")], "answers both task T1 and the shortcut T9", 0.4),
    ],
)
def test_a_shortcut_on_a_question_task_or_with_an_answer_is_detected(
    create_campaign, annotations, expected_message, expected_score_if_ignored
):
    rows = [build_row(1, "A")] * 2 + [build_row(1, *annotations)] * 3
    message = run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}))
    assert f"line 4: classification 1002 {expected_message} (3 rows do)" in message
    directory = create_campaign(rows, {1: "A"}, votes_toml='shortcut = "T9"')
    assert compute_scores(directory).average_volunteer == 0.4
    assert zoobench_duck.compute(directory)["unknown_choices"] == {"Bad": 3}
    directory = create_campaign(rows, {1: "A"}, votes_toml='shortcut = "T9"\nexclude = "Bad"')
    assert compute_scores(directory).average_volunteer == 1
    directory = create_campaign(rows, {1: "A"}, votes_toml='ignore_shortcut = "T9"')
    assert compute_scores(directory).average_volunteer == expected_score_if_ignored


def test_a_second_multiple_answer_question_is_not_a_shortcut(create_campaign):
    rows = [build_row(1, "A", {"task": "T2", "task_label": "Colours?", "value": ["Red"]})]
    assert compute_scores(create_campaign(rows, {1: "A"})).average_volunteer == 1


@pytest.mark.slow
def test_rows_under_another_task_key_are_reported(create_campaign):
    rows = [
        *[build_row(1, build_survey("B", task="survey"))] * 3,
        build_row(1, build_survey("A"), build_question("x", "T2")),
        build_row(1, build_question("x", "T2")),
    ]
    directory = create_campaign(rows, {1: "A"})
    assert "another task and not T1 are not scored: survey (3)." in capture_compute_output(directory)
    assert compute_scores(directory).average_volunteer == 1
    directory = create_campaign(rows, {1: "A"}, votes_toml='shortcut = "survey"')
    assert compute_scores(directory).average_volunteer == 0.25


def build_question_row(task_label, answer, workflow_version, **cells):
    annotation = {"task": "T1", "task_label": task_label, "value": answer}
    return build_row(1, annotation, workflow_version=workflow_version, **cells)


MIXED_QUESTION_ROWS = [
    build_question_row("Any animal?", "Yes", "3.7"),
    build_question_row("**any animal?**", "Yes", "4.1"),
    build_question_row("Empty?", "No", "9.20"),
]


@pytest.mark.slow
def test_two_question_texts_require_a_questions_or_versions_filter(create_campaign):
    message = run_cli_expecting_error("compute", create_campaign(MIXED_QUESTION_ROWS, {1: "Yes"}))
    assert 'animal?**": 2 votes, versions 3.7 to 4.1' in message
    assert '"Empty?": 1 vote, versions 9.20 to 9.20' in message
    for votes_toml in ('questions = ["Any animal?"]', 'versions.max = "9.0"'):
        result = zoobench_duck.compute(create_campaign(MIXED_QUESTION_ROWS, {1: "Yes"}, votes_toml=votes_toml))
        assert compute_scores(result).average_volunteer == 1
        assert result["ledger"] == {"filtered": 1, "retained": 2}
        assert result["inputs"]["settings"]["votes"].keys() & {"questions", "versions"}
    directory = create_campaign(MIXED_QUESTION_ROWS, {1: "Yes"}, votes_toml='questions = ["Any animal?", "Empty?"]')
    assert compute_scores(directory).average_volunteer == approx_exact(2 / 3)
    directory = create_campaign(MIXED_QUESTION_ROWS, {1: "Yes"}, votes_toml='questions = ["Any animal?", "Emty?"]')
    assert 'no row has the question "Emty?"' in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
def test_a_gold_standard_answer_to_another_question_is_not_a_target(create_campaign):
    common_rows = [
        build_question_row("Any animal?", "Yes", "3.7"),
        build_question_row("**any animal?**", "Yes", "4.1"),
        build_question_row("Empty?", "No", "9.20", gold_standard="true"),
    ]
    rows = [*common_rows, build_question_row("Any animal?", "Yes", "3.7", gold_standard="true")]
    directory = create_campaign(rows, None, votes_toml='questions = "Any animal?"', targets_toml="gold_standard = true")
    assert compute_scores(directory).average_volunteer == 1
    rows = [*common_rows, build_question_row("Any animal?", "No", "3.7")]
    directory = create_campaign(rows, None, targets_toml="gold_standard = true")
    assert "2 wordings" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
def test_raw_indexes_are_votes_once_the_labels_list_them(create_campaign):
    rows = [build_row(1, build_question(0)), build_row(1, build_question(1)), build_row(2, build_question(1))]
    targets = {1: "Round", 2: "Flat"}
    assert "the answers 0, 1 are raw indexes" in run_cli_expecting_error("compute", create_campaign(rows, targets))
    directory = create_campaign(rows, targets, suffix_toml='[labels]\nRound = "0"\nFlat = []')
    assert "the answers 1 are raw indexes" in run_cli_expecting_error("compute", directory)
    scores = compute_scores(create_campaign(rows, targets, suffix_toml='[labels]\nRound = ["0"]\nFlat = ["1"]'))
    assert (scores.average_volunteer, scores.volunteer_plurality) == (0.75, 0.75)


@pytest.mark.slow
def test_a_raw_index_does_not_match_a_label_of_the_same_digit(create_campaign):
    rows = [build_row(1, "1"), build_row(1, build_question(1))]
    for labels_toml in ('"1" = []', 'One = ["1"]'):
        directory = create_campaign(rows, {1: "1"}, suffix_toml=f"[labels]\n{labels_toml}")
        assert zoobench_duck.compute(directory)["ledger"]["unreadable"] == 1


ROWS_WITH_REPEATS = [
    build_row(1, "A"),
    build_row(1, "A"),
    *[build_row(1, "B", user_name="login-z")] * 8,
    build_row(2, "B"),
]


@pytest.mark.slow
def test_repeat_votes_that_change_a_baseline_require_the_repeats_setting(create_campaign):
    targets = {1: "A", 2: "B"}
    message = run_cli_expecting_error("compute", create_campaign(ROWS_WITH_REPEATS, targets))
    assert "average volunteer is 60.0% with them and 83.3% with first votes only" in message
    assert "plurality is 50.0% with them and 100.0%" in message
    scores = compute_scores(create_campaign(ROWS_WITH_REPEATS, targets, votes_toml='repeats = "first"'))
    assert scores.average_volunteer == approx_exact(5 / 6)
    assert scores.volunteer_plurality == approx_exact(1)
    directory = create_campaign(ROWS_WITH_REPEATS, targets, votes_toml='repeats = "keep"')
    assert "the average volunteer would be 83.3% (+23.3 points)" in capture_compute_output(directory)


@pytest.mark.slow
def test_without_vote_ids_the_earliest_row_is_the_first_vote(create_campaign):
    rows = [["subject_id", "volunteer", "choice"], [1, "p", "B"], [1, "q", "B"], *[[1, "p", "A"]] * 6]
    message = run_cli_expecting_error("compute", create_campaign(rows, {1: "B"}))
    assert "plurality is 0.0% with them and 100.0% with first votes only" in message
    pool = create_campaign(rows, {1: "B"}, 'repeats = "first"', suffix_toml="[selection]")
    run_cli("prepare", pool, "--out", "frozen")
    for directory in (pool, "frozen"):
        result = zoobench_duck.compute(directory)
        assert (compute_scores(result).average_volunteer, result["ledger"]) == (1, {"repeat": 6, "retained": 2})


@pytest.mark.slow
def test_a_campaign_frozen_without_ids_or_a_manifest_has_no_figure_for_first_votes(create_campaign):
    rows = [["subject_id", "volunteer", "choice"], [1, "p", "B"], [1, "p", "A"]]
    pool = create_campaign(rows, {1: "B"}, 'repeats = "keep"', suffix_toml="[selection]")
    run_cli("prepare", pool, "--out", "frozen")
    assert "the average volunteer would be 100.0%" in capture_compute_output("frozen")
    Path("frozen/zoobench-manifest.json").unlink()
    assert "nobody can tell which came first" in capture_compute_output("frozen")


@pytest.mark.slow
@pytest.mark.parametrize("file_name", ["votes.csv", "votes.parquet"])
def test_the_order_of_rows_survives_a_parallel_read(create_campaign, file_name):
    votes_toml = 'repeats = "first"\ncolumns.anonymous = "guest"\ndrop.site = "test"'
    directory = create_campaign(b"", dict.fromkeys(range(1000), "B"), votes_toml)
    replace_in_file(directory / "campaign.toml", "votes.csv", file_name)
    duckdb.execute(f"""
        copy (
            select range % 1000 as subject_id, 'v' || range % 200000 // 1000 as volunteer,
                if(range < 200000, 'B', 'A') as choice, 'no' as guest, repeat('x', 60) as site
            from range(400000)
        ) to '{directory / file_name}'
    """)
    assert compute_scores(zoobench_duck.compute(directory, threads=4)).average_volunteer == 1


@pytest.mark.slow
def test_the_order_of_files_without_ids_is_in_the_fingerprint_if_first_votes_count(create_campaign):
    header = ["subject_id", "volunteer", "choice"]
    results = []
    for files in ('["votes.csv", "more.csv"]', '["more.csv", "votes.csv"]'):
        directory = create_campaign(
            [header, [1, "p", "A"], [1, "q", "A"]], {1: "A"}, 'repeats = "first"\ncolumns.id = ""'
        )
        write_rows(directory / "more.csv", [header, [1, "p", "B"]])
        replace_in_file(directory / "campaign.toml", '"votes.csv"', files)
        results.append(zoobench_duck.compute(directory))
    assert [compute_scores(result).average_volunteer for result in results] == [1, 0.5]
    assert results[0]["fingerprint"] != results[1]["fingerprint"]


def test_repeat_votes_are_checked_under_leave_one_out(create_campaign):
    directory = create_campaign(ROWS_WITH_REPEATS, None, prefix_toml='method = "leave_one_out"')
    assert "is 0.0% with them and 33.3% with first votes only" in run_cli_expecting_error("compute", directory)


def test_a_change_of_exactly_one_point_is_within_the_repeats_threshold(gravityspy_directory):
    unfreeze_campaign(gravityspy_directory)
    replace_in_file(gravityspy_directory / "campaign.toml", 'repeats = "keep"', "")
    assert "plurality would be 81.0% (-1.0 points)" in capture_compute_output(gravityspy_directory)


def build_launch_row(subject, choice, is_live, **cells):
    return build_row(subject, choice, metadata=f'{{"live_project": {str(is_live).lower()}}}', **cells)


ROWS_WITH_EARLY_VOTES = [
    *(build_launch_row(1, "A", is_live=False) for _ in range(3)),
    build_launch_row(1, "B", is_live=True),
    build_launch_row(2, "B", is_live=True),
]


@pytest.mark.slow
def test_early_votes_that_change_a_baseline_require_the_live_only_setting(create_campaign):
    targets = {1: "A", 2: "B"}
    directory = create_campaign(ROWS_WITH_EARLY_VOTES, targets)
    message = run_cli_expecting_error("compute", directory)
    assert "(there are 3): the average volunteer is 87.5% with them and 50.0% with live votes only" in message
    assert "unvoted" not in message
    assert compute_scores(create_campaign(ROWS_WITH_EARLY_VOTES, targets, "live_only = true")).average_volunteer == 0.5
    replace_in_file(directory / "campaign.toml", "[votes]", "[votes]\nlive_only = false")
    result = zoobench_duck.compute(directory)
    assert (compute_scores(result).average_volunteer, result["inputs"]["settings"]) == (
        0.875,
        {"votes": {"task": "T1"}},
    )
    replace_in_file(directory / "campaign.toml", "live_only = false", "")
    for arguments in (["verify"], ["query", "from baselines"], ["sql", "baselines"]):  # a stored result needs nothing
        run_cli(arguments[0], directory, *arguments[1:])
    (directory / "baselines.json").unlink()
    assert "live_only" in run_cli_expecting_error("query", directory, "from baselines")


@pytest.mark.slow
def test_one_error_names_every_undecided_rule_and_its_remedy_works(create_campaign):
    rows = [*ROWS_WITH_EARLY_VOTES, build_launch_row(3, "A", is_live=False)]
    rows += [build_launch_row(2, "A", is_live=True, user_name="login-z") for _ in range(4)]
    targets = {1: "A", 2: "B", 3: "A"}
    message = run_cli_expecting_error("compute", create_campaign(rows, targets))
    for remedy in ('repeats = "first"', "live_only = true", 'on 1 of the subjects, so it also needs unvoted = "drop"'):
        assert remedy in message
    directory = create_campaign(rows, targets, 'repeats = "first"\nlive_only = true', 'unvoted = "drop"')
    assert compute_scores(directory).average_volunteer == 0.25


@pytest.mark.slow
def test_a_frozen_campaign_needs_no_live_only_setting(create_campaign):
    pool = create_campaign(ROWS_WITH_EARLY_VOTES, {1: "A", 2: "B"}, suffix_toml="[selection]")
    assert "live_only = true" in run_cli_expecting_error("prepare", pool, "--out", "frozen")
    replace_in_file(pool / "campaign.toml", "[votes]", "[votes]\nlive_only = false")
    run_cli("prepare", pool, "--out", "frozen")
    assert "live_only" not in Path("frozen/campaign.toml").read_text()
    assert compute_scores("frozen").average_volunteer == 0.875


def test_metadata_in_another_encoding_still_shows_early_votes(create_campaign):
    directory = create_campaign(ROWS_WITH_EARLY_VOTES, {1: "A", 2: "B"})
    path = directory / "votes.csv"
    path.write_bytes(path.read_bytes().replace(b'{""live', '{""city"": ""Orléans"", ""live'.encode("latin-1")))
    assert b"\xe9" in path.read_bytes()
    assert "50.0% with live votes only" in run_cli_expecting_error("compute", directory)


def test_a_project_that_was_never_launched_needs_no_setting(create_campaign):
    rows = [build_launch_row(1, choice, is_live=False) for choice in "AB"]
    assert compute_scores(create_campaign(rows, {1: "A"})).average_volunteer == 0.5


@pytest.mark.slow
def test_sensitivity_has_a_row_for_votes_before_launch(create_campaign):
    rows = [build_row(1, "A"), build_row(1, "B", metadata='{"live_project":false}'), build_row(1, "A", metadata="{}")]
    directory = create_campaign(rows, {1: "A"}, votes_toml="live_only = false")
    sql = "select score, n_votes from sensitivity where variant = 'without_before_launch' order by baseline limit 1"
    assert compute_scores(directory).average_volunteer == approx_exact(2 / 3)
    assert query_rows(directory, sql) == [{"score": 1, "n_votes": 1}]  # as live_only = true gives
    assert query_rows(create_campaign([build_row(1, "A")], {1: "A"}), sql) == []


@pytest.mark.slow
@pytest.mark.parametrize("votes_toml", ["workflow = 7", ""])
def test_subjects_of_other_workflows_are_outside_the_cohort(create_campaign, votes_toml):
    """Subject 2 was moved to workflow 8 after its vote. Subject 4 is in workflow 7 but has no vote."""
    targets_toml = 'metadata_key = "k"\nfile = "s.csv"\nunvoted = "drop"'
    directory = create_campaign(
        [build_row(1, "A"), build_row(2, "B")], None, votes_toml=votes_toml, targets_toml=targets_toml
    )
    subject_rows = [
        ["subject_id", "workflow_id", "subject_set_id", "metadata", "locations"],
        [1, 7, 1, '{"k":"A"}', "{}"],
        [2, 8, 1, '{"k":"A"}', "{}"],
        [3, 8, 1, '{"k":"A"}', "{}"],
        [4, 7, 1, '{"k":"A"}', "{}"],
        [5, "", 1, '{"k":"A"}', "{}"],
    ]
    write_rows(directory / "s.csv", subject_rows)
    assert query_column(directory, "select subject_id from listed_subjects order by 1") == ["1", "2", "4"]
    assert zoobench_duck.compute(directory)["n_dropped_subjects"] == 1


def test_subjects_only_in_other_workflows_are_not_counted_as_dropped(create_campaign):
    rows = [build_row(1, "A"), build_row(1, "A"), build_row(2, "A"), build_row(3, "A", workflow_id=8)]
    directory = create_campaign(rows, None, votes_toml="workflow = 7", prefix_toml='method = "leave_one_out"')
    assert "Dropped 1 subject " in capture_compute_output(directory)


@pytest.mark.slow
@pytest.mark.parametrize(("scientific_id", "integer_id"), [("1e+05", 100_000), ("1.2e+07", 12_000_000)])
def test_an_id_that_r_wrote_in_scientific_notation_is_parsed(create_campaign, scientific_id, integer_id):
    votes = [["subject_id", "choice", "vote_id"], [scientific_id, "A", scientific_id]]
    assert compute_scores(create_campaign(votes, {integer_id: "A"})).average_volunteer == 1
    assert compute_scores(create_campaign({integer_id: ["A"]}, {scientific_id: "A"})).average_volunteer == 1


@pytest.mark.parametrize("scientific_id", ["1E+05", "1.23e+07", "1.23457e+12"])
def test_an_id_in_scientific_notation_that_may_be_rounded_is_rejected(create_campaign, scientific_id):
    directory = create_campaign({1: ["A"], scientific_id: ["A"]}, {1: "A"})
    assert "rounded the id" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
def test_a_non_matching_list_is_an_incorrect_vote_if_targets_have_list_syntax(create_campaign):
    directory = create_campaign({1: ["[0, 10]", "[20, 30]", "[20, 30]"]}, {1: "[0, 10]"})
    scores = compute_scores(directory)
    assert scores.average_volunteer == approx_exact(1 / 3)
    assert scores.volunteer_plurality == approx_exact(0)
    run_cli("init", "mine", "--votes", directory / "votes.csv", "--targets", directory / "targets.csv")
    assert compute_scores("mine") == compute_scores(directory)


@pytest.mark.slow
def test_a_missing_value_does_not_match_a_label_that_differs_in_case(create_campaign):
    assert compute_scores(create_campaign({1: ["Na", "NA", "NA"]}, {1: "Na"})).average_volunteer == 1
    assert compute_scores(create_campaign({1: ["NA", "K"]}, {1: "Na"})).average_volunteer == 0.5


def test_a_vote_without_an_id_does_not_disable_the_repeats_check(create_campaign):
    repeat_rows = [[1, "q", "B", vote_id] for vote_id in range(5)]
    rows = [["subject_id", "volunteer", "choice", "vote_id"], [1, "p", "A", ""], *repeat_rows]
    assert "repeat votes" in run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}))


def test_raw_indexes_can_map_to_numeric_labels(create_campaign):
    rows = [build_row(1, build_question(0)), build_row(1, build_question(1))]
    directory = create_campaign(rows, {1: 0}, suffix_toml='[labels]\n0 = ["0"]\n1 = ["1"]')
    assert compute_scores(directory).average_volunteer == 0.5


@pytest.mark.slow
def test_question_text_rules_apply_to_shortcuts(create_campaign):
    rows = [
        build_question_row("Any animal?", "Yes", "3.7"),
        build_row(1, {"task": "T2", "task_label": "Empty?", "value": "No"}),
    ]
    directory = create_campaign(rows, {1: "Yes"}, votes_toml='shortcut = "T2"')
    assert "2 wordings" in run_cli_expecting_error("compute", directory)
    rows = [
        *MIXED_QUESTION_ROWS,
        build_row(1, build_shortcut("Nothing"), workflow_version="9.20"),
        build_row(1, build_shortcut("Nothing"), workflow_version="3.7"),
    ]
    directory = create_campaign(rows, {1: "Yes"}, votes_toml='shortcut = "T9"\nquestions = "Any animal?"')
    assert compute_scores(directory).average_volunteer == approx_exact(2 / 3)


@pytest.mark.slow
def test_repeats_with_blank_ids_require_a_setting(create_campaign):
    rows = [["subject_id", "volunteer", "choice", "vote_id"], [1, "p", "A", ""], *[[1, "p", "B", ""]] * 3]
    assert 'columns.id = ""' in run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}))
    message = run_cli_expecting_error("compute", create_campaign(rows, {1: "A"}, 'columns.id = ""'))
    assert "25.0% with them and 100.0% with first votes only" in message
    assert compute_scores(create_campaign(rows, {1: "A"}, 'repeats = "keep"')).average_volunteer == 0.25


@pytest.mark.slow
def test_a_short_target_with_a_full_stop_is_not_scored_as_another_class(create_campaign):
    votes, targets = {1: ["cat"], 2: ["cat"]}, {1: "cat.", 2: "cat"}
    assert '"cat." = ["cat"]' in run_cli_expecting_error("compute", create_campaign(votes, targets))
    directory = create_campaign(votes, targets, suffix_toml='[labels]\n"cat." = ["cat"]')
    assert compute_scores(directory).average_volunteer == 1
