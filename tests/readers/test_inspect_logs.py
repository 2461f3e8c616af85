"""Logs that the real Inspect wrote. All scenarios share one test, since Inspect takes seconds to start."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.conftest import REPOSITORY_ROOT, query_rows, run_cli, run_cli_expecting_error, run_duckdb_shell
from tests.staging.test_runs import TARGETS, VOTES, ModelSummary, compare_models, summarize_model

SPECTRAL_CLASSES = {1: "O", 2: "B", 3: "A", 4: "F"}


@pytest.mark.slow
def test_logs_that_inspect_writes(create_campaign, create_suite, tmp_path):
    pytest.importorskip("inspect_ai")
    subprocess.run([sys.executable, REPOSITORY_ROOT / "tests/readers/inspect_logs.py", tmp_path / "logs"], check=True)

    def create_log_campaign(scenario, extract_toml=None, votes=SPECTRAL_CLASSES, targets=SPECTRAL_CLASSES):
        """Return the directory of a computed campaign whose runs are the logs of `scenario`."""
        log_directory = tmp_path / "logs" / scenario
        runs_toml = ""
        if extract_toml:
            for log_path in sorted(log_directory.iterdir()):
                runs_toml += f"[[runs]]\nfile = 'runs/{log_path.name}'\n{extract_toml}\n"
        directory = create_campaign(votes, targets, suffix_toml=runs_toml)
        shutil.copytree(log_directory, directory / "runs")
        run_cli("compute", directory)
        return directory

    def score_logs(scenario, extract_toml=None):
        return [model["score"] for model in compare_models(create_log_campaign(scenario, extract_toml))]

    def capture_compare_error(scenario):
        return run_cli_expecting_error("compare", create_log_campaign(scenario))

    # Subject 1 is correct in both epochs and subject 2 in one. Subject 3 raises in both.
    directory = create_log_campaign("two_epochs", votes=VOTES, targets=TARGETS)
    models = compare_models(directory)
    expected_summary = ModelSummary(score=0.5, blank_count=2, unrecognised_count=0)
    assert [summarize_model(model) for model in models] == [expected_summary] * 4
    assert all(model["date"] and model["settings"]["model"] == "mockllm/model" for model in models)
    script = run_cli("sql", directory, "model_scores").stdout
    assert run_duckdb_shell(script) == query_rows(directory, "from model_scores")
    _, eval_log_path, json_log_path, _ = sorted((directory / "runs").iterdir(), key=lambda path: path.suffix)
    for log_path in (eval_log_path, json_log_path):
        log_path.write_bytes(log_path.read_bytes()[:-200])
        assert log_path.name in run_cli_expecting_error("compare", directory, "--run", log_path.stem)

    for scenario, expected_message in (("failed", 'its status is "error"'), ("invalidated", "samples are invalidated")):
        message = capture_compare_error(scenario)
        assert expected_message in message
        assert "inspect eval-retry" in message
    assert "created with --limit" in capture_compare_error("sample_limit")
    assert score_logs("retried") == [0.75]  # the retry answers A for both remaining samples
    assert score_logs("nan") == [1, 1]
    assert score_logs("letter_choices") == [1]
    assert "log's targets contradict the campaign's on 4 of 4" in capture_compare_error("automatic_ids")
    assert "a wrong model could score 100%" in capture_compare_error("two_capture_groups")
    assert score_logs("two_capture_groups", "extract = 'but (.)'") == [0]
    assert score_logs("verbose") == [0.25] * 3
    assert score_logs("verbose", "extract = '(.)$'") == [1] * 3

    models = compare_models(create_log_campaign("settings"))
    common_settings = {"model": "mockllm/model", "style": "terse", "temperature": 0.5}
    low_effort_settings = common_settings | {"tutorial": True, "reasoning_effort": "low"}
    high_effort_settings = common_settings | {"tutorial": False, "reasoning_effort": "high"}
    assert {model["name"]: model["settings"] for model in models} == {
        "mockllm/model (tutorial, reasoning effort low)": low_effort_settings,
        "mockllm/model (no tutorial, reasoning effort high)": high_effort_settings,
    }
    assert "made-up" not in json.dumps(models)

    # A campaign with only one of the two logs names it mockllm/model. A suite still identifies it as the same model.
    removed_model, shared_model = models
    two_log_directory, one_log_directory = create_log_campaign("settings"), create_log_campaign("settings")
    (one_log_directory / removed_model["file"]).unlink()
    leaderboard = json.loads(run_cli("compare", create_suite(two_log_directory, one_log_directory), "--json").stdout)
    assert [(model["name"], model["n_campaigns"]) for model in leaderboard["models"]] == [
        (shared_model["name"], 2),
        (removed_model["name"], 1),
    ]
