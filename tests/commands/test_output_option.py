"""Which files the -o and --out options may overwrite."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.conftest import CLI_COMMAND, replace_in_file, run_cli, run_cli_expecting_error, snapshot_directory

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and devices")


@pytest.fixture
def campaign_directory(create_campaign):
    return create_campaign({1: "AAB", 2: "BBB"}, {1: "A", 2: "B"}, runs={"m": {1: "A", 2: "A"}})


def test_output_follows_symlink(campaign_directory):
    Path("real.csv").write_text("old")
    Path("link.csv").symlink_to("real.csv")
    run_cli("query", campaign_directory, "select 1 as n", "-o", "link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("real.csv").read_text() == "n\n1\n"


@requires_posix
def test_output_is_written_to_named_pipe(campaign_directory):
    os.mkfifo("pipe.csv")
    with ThreadPoolExecutor() as executor:
        read_future = executor.submit(Path("pipe.csv").read_text)
        run_cli("query", campaign_directory, "select 1 as n", "-o", "pipe.csv")
    assert Path("pipe.csv").is_fifo()
    assert read_future.result() == "n\n1\n"


@pytest.mark.slow
@requires_posix
def test_output_to_dev_stdout_appends_to_redirected_file(campaign_directory):
    Path("log").write_text("earlier\n")
    arguments = ["query", campaign_directory, "select 1 as n", "--format", "csv", "-o", "/dev/stdout"]
    with Path("log").open("a") as log_file:
        subprocess.run([*CLI_COMMAND, *arguments], stdout=log_file, check=True)
    assert Path("log").read_text() == "earlier\nn\n1\n"


@pytest.mark.slow
def test_out_does_not_overwrite_unrelated_file(campaign_directory):
    Path("mine").mkdir()
    for command, file_name in (
        ("compute", "baselines.json"),
        ("compute", "campaign.duckdb"),
        ("compare", "comparison.json"),
    ):
        if command == "compare":
            run_cli("compute", campaign_directory, "--out", "mine")
        Path("mine", file_name).write_text('{"own work": 1}')
        snapshot_before = snapshot_directory("mine")
        assert f"mine/{file_name} is not a" in run_cli_expecting_error(command, campaign_directory, "--out", "mine")
        assert snapshot_directory("mine") == snapshot_before
        Path("mine", file_name).unlink()


def test_result_with_added_key_is_not_overwritten(campaign_directory):
    run_cli("compute", campaign_directory)
    replace_in_file(campaign_directory / "baselines.json", "{", '{"my notes": "Checked on Monday",')
    assert "edited manually" in run_cli_expecting_error("compute", campaign_directory)


@pytest.mark.slow
def test_out_does_not_overwrite_result_of_another_campaign(campaign_directory, create_campaign, create_suite):
    other_directory = create_campaign({1: "B"}, {1: "B"})
    run_cli("compute", other_directory)
    run_cli("compute", other_directory, "--out", "results")
    for directory in (other_directory, "results"):
        message = run_cli_expecting_error("compute", campaign_directory, "--out", directory)
        assert "the result of another campaign" in message
    replace_in_file(other_directory / "votes.csv", "1,B", "1,B\n1,A")
    run_cli("compute", other_directory, "--out", "results")
    suite_directory = create_suite(campaign_directory)
    for directory in (campaign_directory, suite_directory):
        run_cli("compute", directory, "--out", "shared")
    run_cli("compare", campaign_directory, "--out", "shared")
    message = run_cli_expecting_error("compare", suite_directory, "--out", "shared")
    assert "not a result that this command wrote" in message


@pytest.mark.slow
def test_output_does_not_overwrite_inputs_or_results_of_other_commands(copy_second_release):
    run_cli("report", "suite", "-o", "new-site")
    run_cli("compute", "pool", "--out", "results")
    Path("link.json").symlink_to("frozen/comparison.json")
    snapshot_before = snapshot_directory(".")
    for path in (
        "frozen/comparison.json",
        "frozen/baselines.json",
        "frozen/img/2.jpg",
        "frozen/tutorial.md",
        "link.json",
        "suite/comparison.json",
        "pool/campaign.toml",
        "pool/votes.csv",
        "results/baselines.json",
        "new-site/frozen/index.html",
    ):
        message = run_cli_expecting_error("query", "frozen", "from ledger", "--format", "json", "-o", path)
        assert "Choose another output path" in message
    message = run_cli_expecting_error("compare", "frozen", "--run", "made-up", "-o", "frozen/comparison.json")
    assert "Choose another output path" in message
    assert snapshot_directory(".") == snapshot_before
    run_cli("compare", "frozen", "-o", "frozen/comparison.json")
    run_cli("verify", "frozen")
