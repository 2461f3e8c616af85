import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import zoobench_duck
from tests import exports, made_up
from tests.conftest import (
    CLI_COMMAND,
    REPOSITORY_ROOT,
    compute_scores,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
)
from tests.exports import build_question, build_row, build_shortcut, build_survey
from tests.made_up import write_rows

INIT_ARGUMENTS = ["init", "mine", "--votes", "export.csv", "--targets", "targets.csv"]
SETTINGS_PATH = Path("mine/campaign.toml")


@pytest.fixture(autouse=True)
def write_input_files(change_to_empty_directory):
    rows = [
        build_row(1, build_survey("DEER"), user_name="login-a"),
        build_row(1, build_survey("FOX"), user_name="login-a"),
        build_row(1, build_survey("DEER"), gold_standard="true"),
    ]
    exports.write_export(Path("export.csv"), rows)
    write_rows(Path("targets.csv"), [["subject_id", "target"], [1, "Deer"]])


def read_settings_text():
    return SETTINGS_PATH.read_text(encoding="utf-8")


def collapse_whitespace(text):
    return " ".join(text.split())


@pytest.mark.slow
def test_init_then_compute_scores_an_export():
    stdout = run_cli(*INIT_ARGUMENTS).stdout
    for expected_text in ("12.10", "T1", "DEER", "1 repeat", "1 gold-mode vote"):
        assert expected_text in stdout
    assert "login" not in stdout + read_settings_text()
    assert tomllib.loads(read_settings_text())["votes"] == {
        "file": "../export.csv",
        "workflow": 7,
        "task": "T1",
    }
    replace_in_file(SETTINGS_PATH, '# repeats = "keep"', 'repeats = "keep"')
    assert compute_scores("mine").average_volunteer == 0.5
    replace_in_file(SETTINGS_PATH, '\nrepeats = "keep"', '\nrepeats = "first"')
    for suggestion in ("[labels]", "DEER = []"):
        replace_in_file(SETTINGS_PATH, f"# {suggestion}", suggestion)
    assert compute_scores("mine").average_volunteer == 1
    assert "never overwrites" in run_cli_expecting_error("init", "mine", "--votes", "export.csv")


@pytest.mark.slow
def test_ambiguous_workflow_or_task_is_an_error():
    rows = [
        build_row(1, "A", build_question("x", "T2")),
        build_row(1, "A", workflow_id=8),
        build_row(1, build_survey(), build_shortcut("None")),
    ]
    arguments = ["init", "mine", "--votes", exports.write_export(Path("export.csv"), rows)]
    assert re.search(r"has 2 workflows.*--workflow.* 7 .* 8 ", run_cli_expecting_error(*arguments), re.S)
    assert "has 2 tasks" in run_cli_expecting_error(*arguments, "--workflow", 7)
    assert "there is no task T3" in run_cli_expecting_error(*arguments, "--workflow", 7, "--task", "T3")
    assert not Path("mine").exists()
    assert "shortcut T9" in run_cli(*arguments, "--workflow", 7, "--task", "T1").stdout
    assert '# shortcut = "T9"' in read_settings_text()
    assert "has no targets" in run_cli_expecting_error("compute", "mine")


@pytest.mark.slow
def test_gold_targets_option_uses_gold_standard_votes():
    run_cli("init", "mine", "--votes", "export.csv", "--gold-targets", "--repeats", "keep")
    assert compute_scores("mine").average_volunteer == 0.5


@pytest.mark.slow
def test_column_option_maps_custom_column_names():
    write_rows(Path("votes.csv"), [["img", "said"], [1, "Deer"]])
    arguments = ["init", "mine", "--votes", "votes.csv", "--targets", "targets.csv"]
    assert "--column ROLE=NAME" in run_cli_expecting_error(*arguments)
    run_cli(*arguments, "--column", "subject=img", "--column", "choice=said")
    assert compute_scores("mine").average_volunteer == 1


@pytest.mark.slow
def test_like_gravityspy_copies_rules_but_not_provenance():
    targets = made_up.write_gravity_spy_pool(Path("export.csv"))
    write_rows(Path("targets.csv"), [["subject_id", "target"], *targets.items()])
    assert "--like copied" not in run_cli(*INIT_ARGUMENTS, "--like", "gravityspy").stdout
    settings = tomllib.loads(read_settings_text())
    assert len(settings["labels"]) == 27
    assert settings["votes"]["workflow"] == 7766
    assert not {"synthetic", "runs", "imitates"} & set(settings)
    assert re.search(r"^# notes = .*not blind.*91\.9% .* not comparable", read_settings_text(), re.M)
    stdout = run_cli("compute", "mine").stdout
    assert "400 subjects" in stdout
    assert "provenance not stated" in stdout
    assert "SYNTHETIC" not in stdout


def test_like_warns_if_export_is_from_another_project():
    exports.write_export(Path("export.csv"), [build_row(1, "Deer", workflow_id=7766)] * 2)
    assert "--like copied" in run_cli("init", "mine", "--like", "gravityspy", "--votes", "export.csv").stdout


@pytest.mark.slow
def test_like_infection_inspection_reads_votes_and_targets_from_one_file():
    made_up.write_infection_inspection_pool(Path("1_Metadata.csv"))
    run_cli("init", "mine", "--like", "infection-inspection", "--votes", "1_Metadata.csv")
    result = zoobench_duck.compute("mine")
    assert result["n_subjects"] == 400
    assert result["ledger"]["filtered"] == 400


@pytest.mark.slow
@pytest.mark.parametrize("campaign_name", ["gravityspy", "infection-inspection"])
def test_like_reproduces_bundled_campaign_from_its_files(campaign_name):
    directory = REPOSITORY_ROOT / "campaigns" / campaign_name
    votes_path = next(path for path in (directory / "classifications.csv", directory / "votes.csv") if path.exists())
    run_cli("init", "mine", "--like", campaign_name, "--votes", votes_path, "--targets", directory / "targets.csv")
    assert compute_scores("mine") == compute_scores(zoobench_duck.load_baselines(directory))


def build_question_row(task_label, answer, **cells):
    return build_row(1, {"task": "T1", "task_label": task_label, "value": answer}, **cells)


# These rows have a pre-launch vote, a repeat vote, two task labels and a shortcut task. Each needs a setting.
AMBIGUOUS_ROWS = [
    build_question_row("Any animal?", "Deer", metadata='{"live_project":false}', created_at="2020-01-01 00:00:00 UTC"),
    build_question_row("Any animal?", "Deer", user_name="login-a"),
    build_question_row("Any animal?", "Fox", user_name="login-a"),
    build_question_row("Is it empty?", "Fox"),
    build_row(1, {"task": "T9", "task_label": "Any animal?", "value": ["Nothing"]}),
]


@pytest.mark.slow
def test_unresolved_settings_are_listed_and_commented_out():
    exports.write_export(Path("export.csv"), AMBIGUOUS_ROWS)
    stdout = collapse_whitespace(run_cli(*INIT_ARGUMENTS).stdout)
    for expected_text in ("shortcut T9", "2 wordings", "before launch", "is left to settle"):
        assert expected_text in stdout
    assert "Next:" not in stdout
    for setting in ('shortcut = "T9"', 'questions = ["Any animal?"]', "live_only = true", 'repeats = "keep"'):
        replace_in_file(SETTINGS_PATH, f"# {setting}", setting)
    assert compute_scores("mine").average_volunteer == 1 / 3


@pytest.mark.slow
def test_options_resolve_ambiguous_settings():
    exports.write_export(Path("export.csv"), AMBIGUOUS_ROWS)
    options = ["--ignore-shortcut", "T9", "--question", "Any animal?", "--repeats", "first"]
    assert "Next: zoobench-duck compute mine" in run_cli(*INIT_ARGUMENTS, *options).stdout
    assert compute_scores("mine").average_volunteer == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX terminal")
def test_terminal_prompts_resolve_ambiguous_settings():
    exports.write_export(Path("export.csv"), AMBIGUOUS_ROWS)
    master_fd, slave_fd = os.openpty()
    os.write(master_fd, b"1\n1\n2\n2\n")
    process = subprocess.run(
        [*CLI_COMMAND, *INIT_ARGUMENTS], stdin=slave_fd, stderr=slave_fd, stdout=subprocess.PIPE, timeout=60
    )
    assert b"Next: zoobench-duck compute mine" in process.stdout
    expected_settings = {"shortcut": "T9", "questions": ["Any animal?"], "live_only": True, "repeats": "first"}
    assert expected_settings.items() <= tomllib.loads(read_settings_text())["votes"].items()


@pytest.mark.slow
def test_repeats_that_matter_are_left_for_the_user_to_decide():
    figures = "average volunteer is 50.0% with them and 100.0% with first votes only"
    assert figures in collapse_whitespace(run_cli(*INIT_ARGUMENTS).stdout)
    assert tomllib.loads(read_settings_text())["votes"].keys() & {"repeats", "live_only"} == set()
    assert figures in run_cli_expecting_error("compute", "mine")
    replace_in_file(SETTINGS_PATH, '# repeats = "first"', 'repeats = "first"')
    assert compute_scores("mine").average_volunteer == 1


@pytest.mark.slow
def test_repeats_and_early_votes_that_do_not_matter_need_no_setting():
    exports.write_export(
        Path("export.csv"), [*AMBIGUOUS_ROWS[:2], build_question_row("Any animal?", "Deer", user_name="login-a")]
    )
    assert "Next: zoobench-duck compute mine" in run_cli(*INIT_ARGUMENTS).stdout
    assert compute_scores("mine").average_volunteer == 1


@pytest.mark.slow
def test_mechanical_turk_batch_filters_rejected_assignments():
    rows = [
        ["AssignmentId", "WorkerId", "AssignmentStatus", "Input.item", "Answer.label"],
        ["3A", "p", "Approved", 1, "Deer"],
        ["3B", "q", "Rejected", 1, "Fox"],
    ]
    write_rows(Path("batch.csv"), rows)
    column_options = ["--column", "subject=Input.item", "--column", "choice=Answer.label"]
    run_cli("init", "mine", "--votes", "batch.csv", "--targets", "targets.csv", *column_options)
    result = zoobench_duck.compute("mine")
    assert result["ledger"] == {"filtered": 1, "retained": 1}
    assert result["n_volunteers"] == 1


@pytest.mark.slow
def test_raw_indexes_get_placeholder_labels():
    exports.write_export(Path("export.csv"), [build_row(1, build_question(0)), build_row(1, build_question(1))])
    assert "raw indexes" in run_cli(*INIT_ARGUMENTS).stdout
    replace_in_file(SETTINGS_PATH, "# [labels]", "[labels]")
    replace_in_file(SETTINGS_PATH, '# "Option 0"', "Deer")
    replace_in_file(SETTINGS_PATH, '# "Option 1"', "Fox")
    assert compute_scores("mine").average_volunteer == 0.5


def test_next_step_without_targets_is_not_compute():
    assert "compute" not in run_cli("init", "mine", "--votes", "export.csv").stdout
    made_up.write_gravity_spy_pool(Path("pool.csv"))
    stdout = run_cli("init", "pool", "--like", "gravityspy", "--votes", "pool.csv").stdout
    assert "Next: zoobench-duck prepare pool" in stdout


@pytest.mark.slow
def test_free_text_answer_is_in_neither_output_nor_error():
    exports.write_export(Path("export.csv"), [build_row(1, "Deer", build_question("I am login-a", "T4"))])
    assert "login" not in run_cli(*INIT_ARGUMENTS, "--task", "T1").stdout
    assert "login" not in run_cli_expecting_error("init", "other", "--votes", "export.csv")


def test_free_text_answer_repeated_by_one_volunteer_is_not_printed(tmp_path):
    comment = build_question("I am login-a", task="T2")
    rows = [
        build_row(1, "Yes", comment, user_name="login-a"),
        build_row(2, "Yes", comment, user_name="login-a"),
        build_row(3, "Yes"),
    ]
    stdout = run_cli(
        "init", "new", "--votes", exports.write_export(tmp_path / "export.csv", rows), "--task", "T1"
    ).stdout
    assert "Yes" in stdout
    assert "login-a" not in stdout


@pytest.mark.slow
def test_a_column_of_the_targets_that_looks_like_a_cluster_is_pointed_out():
    write_rows(Path("votes.csv"), [["subject_id", "choice"], *([subject, "ABC"[subject % 3]] for subject in range(40))])
    columns = {
        "subject_id": range(40),
        "target": ["ABC"[subject % 3] for subject in range(40)],
        "class_no": [subject % 3 for subject in range(40)],
        "file": [f"{subject}.png" for subject in range(40)],
        "split": ["train", "test"] * 20,
        "confidence": [0.5, 0.6, 0.7, 0.8] * 10,
        "night": [subject // 10 for subject in range(40)],
        "Camera": [f"camera {subject // 8}" for subject in range(40)],
    }
    write_rows(Path("targets.csv"), [list(columns), *zip(*columns.values(), strict=True)])
    arguments = ["--votes", "votes.csv", "--targets", "targets.csv"]
    stdout = collapse_whitespace(run_cli("init", "mine", *arguments).stdout)
    assert 'subjects share values of "Camera" and "night". If' in stdout
    assert '{ cluster = "Camera" }' in stdout
    assert "columns" not in tomllib.loads(read_settings_text())["targets"]
    assert "share values" not in run_cli("init", "clustered", *arguments, "--column", "cluster=Camera").stdout
    assert "allow for 5 clusters" in run_cli("compute", "clustered").stdout
    gold_arguments = ["--votes", "export.csv", "--gold-targets", "--column", "cluster=Camera"]
    assert "needs a table of targets" in run_cli_expecting_error("init", "gold", *gold_arguments)
