import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner

import zoobench_duck
from tests import exports, real_data
from tests.made_up import write_rows
from zoobench_duck import installed
from zoobench_duck.cli import cli
from zoobench_duck.runner.catalog import read_sql_files

REPOSITORY_ROOT = real_data.REPOSITORY_ROOT
CLI_COMMAND = [sys.executable, "-m", "zoobench_duck"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that use real data or a browser as slow."""
    for item in items:
        if {"create_real_campaign", "browser"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def run_cli(*arguments, expected_exit_code=0):
    """Run a command in this process. Fail on an exception, or an exit code other than `expected_exit_code`."""
    result = CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == expected_exit_code, result.output
    return result


def run_cli_expecting_error(*arguments):
    """Run a command that must reject its input, and return its error message."""
    result = run_cli(*arguments, expected_exit_code=1)
    assert result.stdout == ""
    assert result.stderr.startswith("Error:")
    assert "login-" not in result.stderr
    return result.stderr


def query_rows(directory, sql, *flags):
    return json.loads(run_cli("query", directory, sql, "--format", "json", *flags).stdout)


def query_column(directory, sql):
    return [next(iter(row.values())) for row in query_rows(directory, sql)]


class BaselineScores(NamedTuple):
    average_volunteer: float
    volunteer_plurality: float | None
    permutation_reference: float | None


def compute_scores(result_or_directory):
    """Return the baseline scores of a result, or compute those of a campaign directory."""
    is_result = isinstance(result_or_directory, dict)
    result = result_or_directory if is_result else zoobench_duck.compute(result_or_directory)
    return BaselineScores(
        **{name: baseline["score"] if baseline else None for name, baseline in result["baselines"].items()}
    )


def approx_exact(expected):
    return pytest.approx(expected, abs=1e-12, rel=0)


def replace_in_file(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def run_duckdb_shell(script, *arguments, program=None):
    """Run `script` in the DuckDB shell, and return the rows of its last query."""
    program = program or Path(sys.executable).with_name("duckdb")
    process = subprocess.run([program, "-bail", "-json", *arguments], input=script, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


@pytest.fixture(autouse=True)
def change_to_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def cache_directory(tmp_path_factory, monkeypatch):
    """Set ZOOBENCH_CACHE to a per-test directory, which does not exist yet, and return its path."""
    directory = tmp_path_factory.mktemp("home") / "cache"
    monkeypatch.setenv("ZOOBENCH_CACHE", str(directory))
    return directory


@pytest.fixture
def patch_sql(monkeypatch):
    """Return a function that replaces `old` with `new` in sql/`file` for this test or, without `old`, adds the file."""
    sql_files = read_sql_files(installed.SQL_DIRECTORY)

    def patch_sql(file, new, old=None):
        if old is not None:
            assert old in sql_files[file]
            new = sql_files[file].replace(old, new)
        monkeypatch.setitem(sql_files, file, new)

    return patch_sql


@pytest.fixture
def create_campaign(tmp_path):
    """Return a function that writes a campaign and returns its directory.

    `votes` is {subject: choices}, a list of table rows that starts with the header, a list of export rows,
    or a file's bytes. `targets` is {subject: target}, rows, bytes or None. `runs` is {name: answers}.
    `votes_toml` and `targets_toml` are added to [votes] and [targets] in campaign.toml, and `prefix_toml`
    and `suffix_toml` to the start and the end of the file.
    """
    campaign_numbers = itertools.count()

    def write_input_file(path, content):
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            write_rows(path, content)

    def create_campaign(votes, targets, votes_toml="", targets_toml="", prefix_toml="", suffix_toml="", runs=None):
        directory = tmp_path / f"campaign{next(campaign_numbers)}"
        directory.mkdir()
        if isinstance(votes, dict):
            vote_rows = [[subject, choice] for subject, choices in votes.items() for choice in choices]
            votes = [["subject_id", "choice"], *vote_rows]
        if isinstance(votes, list) and isinstance(votes[0], dict):
            exports.write_export(directory / "votes.csv", votes)
            if "task =" not in votes_toml:
                votes_toml += '\ntask = "T1"'
        else:
            write_input_file(directory / "votes.csv", votes)
        if targets is not None:
            rows = [["subject_id", "target"], *targets.items()] if isinstance(targets, dict) else targets
            write_input_file(directory / "targets.csv", rows)
            targets_toml += '\nfile = "targets.csv"'
        for name, answers in (runs or {}).items():
            rows = [["subject_id", "answer"], *answers.items()] if isinstance(answers, dict) else answers
            write_rows(directory / "runs" / f"{name}.csv", rows)
        text = f'{prefix_toml}\n[votes]\nfile = "votes.csv"\n{votes_toml}\n[targets]\n{targets_toml}\n{suffix_toml}\n'
        (directory / "campaign.toml").write_text(text, encoding="utf-8")
        return directory

    return create_campaign


@pytest.fixture
def create_suite(tmp_path):
    """Return a function that writes a suite of `campaign_directories` and returns its directory."""

    def create_suite(*campaign_directories, suffix_toml=""):
        (tmp_path / "suite").mkdir(exist_ok=True)
        paths = [f"../{directory.relative_to(tmp_path).as_posix()}" for directory in campaign_directories]
        (tmp_path / "suite/suite.toml").write_text(f'title = "Made up"\ncampaigns = {json.dumps(paths)}\n{suffix_toml}')
        return tmp_path / "suite"

    return create_suite


@pytest.fixture
def gravityspy_directory(tmp_path):
    ignore = shutil.ignore_patterns("campaign.duckdb", "comparison.json")
    return shutil.copytree(
        REPOSITORY_ROOT / "campaigns" / "gravityspy", tmp_path / "copy" / "gravityspy", ignore=ignore
    )


def unfreeze_campaign(directory):
    """Make a frozen campaign an ordinary one, whose inputs may be edited."""
    for name in ("zoobench-manifest.json", "draw.json", "cohort.csv"):
        (directory / name).unlink()


@pytest.fixture
def create_real_campaign(tmp_path):
    if not real_data.DATA_DIRECTORY.is_dir():
        pytest.skip("the real data directory is missing; set ZOOBENCH_DATA (see docs/contributing.md)")
    return lambda name: real_data.create_real_campaign(name, tmp_path)


def snapshot_directory(directory):
    """Return each file's content, and each link's target, by its path within `directory`."""
    paths = [path for path in Path(directory).rglob("*") if path.is_symlink() or path.is_file()]
    return {
        path.relative_to(directory).as_posix(): path.readlink() if path.is_symlink() else path.read_bytes()
        for path in paths
    }


@pytest.fixture
def copy_second_release(tmp_path):
    """Copy to the working directory what the last release without manifests wrote: pool, frozen, suite and site."""
    shutil.copytree(REPOSITORY_ROOT / "tests/golden/second-release", tmp_path, dirs_exist_ok=True)
