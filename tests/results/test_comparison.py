"""comparison.json, and the models' tables in campaign.duckdb."""

import errno
import hashlib
import json
import shutil
from pathlib import Path

import pytest

from tests.conftest import query_rows, replace_in_file, run_cli, run_cli_expecting_error, run_duckdb_shell
from zoobench_duck.commands import compare


@pytest.mark.slow
def test_compare_saves_its_output_with_run_hashes(gravityspy_directory):
    assert "no run was checked" in run_cli("verify", gravityspy_directory).stdout
    run_cli("compare", gravityspy_directory, "--run", "Simulated model A")
    assert not (gravityspy_directory / "comparison.json").exists()
    printed_comparison = json.loads(run_cli("compare", gravityspy_directory, "--json", "--max-crowd", 7).stdout)
    assert json.loads((gravityspy_directory / "comparison.json").read_text()) == printed_comparison
    expected_sha256 = hashlib.sha256((gravityspy_directory / "runs/simulated-a.csv").read_bytes()).hexdigest()
    assert printed_comparison["models"][0]["sha256"] == expected_sha256
    for file_name in ("page.html", "note.md"):
        run_cli("report", gravityspy_directory, "-o", file_name)
        assert expected_sha256 in Path(file_name).read_text(encoding="utf-8")
    assert "for 2 runs" in run_cli("verify", gravityspy_directory.rename("moved")).stdout


def insert_duplicate_model(directory):
    """Insert a copy of the first model, with another score, at the start of `models` in comparison.json."""
    path = directory / "comparison.json"
    duplicate_model = json.loads(path.read_text())["models"][0] | {"score": 0.999}
    replace_in_file(path, '"models": [', f'"models": [{json.dumps(duplicate_model)},')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("modify_campaign", "expected_message"),
    [
        (
            lambda directory: replace_in_file(directory / "runs/simulated-b.csv", ",Blip,", ",Helix,"),
            "the run runs/simulated-b.csv changed",
        ),
        (
            lambda directory: (directory / "runs/simulated-b.csv").write_text("broken"),
            "the run runs/simulated-b.csv changed",
        ),
        (lambda directory: (directory / "runs/simulated-b.csv").unlink(), "simulated-b.csv: no such file"),
        (
            lambda directory: shutil.copy(directory / "targets.csv", directory / "runs/key.csv"),
            "the run runs/key.csv is new",
        ),
        (
            lambda directory: replace_in_file(directory / "campaign.toml", "tutorial = false", "tutorial = true"),
            "model B.settings.tutorial is",
        ),
        (
            lambda directory: replace_in_file(directory / "comparison.json", '"cannot_tell"', '"better"'),
            "volunteer_plurality.verdict is",
        ),
        (lambda directory: replace_in_file(directory / "comparison.json", '"format"', '"formal"'), "has no format"),
        (insert_duplicate_model, "number of models"),
        (lambda directory: replace_in_file(directory / "comparison.json", '"models"', '"modles"'), "is damaged"),
    ],
)
def test_verify_reports_changes_since_compare(gravityspy_directory, modify_campaign, expected_message):
    run_cli("compare", gravityspy_directory)
    modify_campaign(gravityspy_directory)
    assert expected_message in run_cli_expecting_error("verify", gravityspy_directory)


@pytest.mark.slow
def test_the_duckdb_shell_reads_the_model_tables(gravityspy_directory):
    run_cli("compare", gravityspy_directory)
    for table in ("model_scores", "model_differences", "model_pairs", "subjects_needed", "crowd_curve", "baselines"):
        shell_rows = run_duckdb_shell(f"from {table}", "-readonly", gravityspy_directory / "campaign.duckdb")
        assert shell_rows == query_rows(gravityspy_directory, f"from {table}")


def test_compare_succeeds_on_a_read_only_file_system(gravityspy_directory, monkeypatch):
    def raise_read_only_error(path):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(compare, "open_atomic_path", raise_read_only_error)
    result = run_cli("compare", gravityspy_directory)
    assert "Simulated model A" in result.stdout
    assert "is not saved" in result.stderr
