"""Errors, signals and concurrent processes leave the stored results intact."""

import gzip
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import pytest

import zoobench_duck
from tests.conftest import (
    CLI_COMMAND,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
    run_duckdb_shell,
    unfreeze_campaign,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")
LONG_RUNNING_SQL = "select count(*) from targets, range(1000000000000) where hash(range) = 1"


@pytest.fixture
def stale_campaign(gravityspy_directory):
    """Return a campaign whose votes changed after its results were stored, so that `compute` would replace them."""
    unfreeze_campaign(gravityspy_directory)
    run_cli("compute", gravityspy_directory)
    replace_in_file(gravityspy_directory / "classifications.csv", "HELIX", "BLIP")
    return gravityspy_directory


def read_result_files(directory):
    return {file_name: (directory / file_name).read_bytes() for file_name in ("baselines.json", "campaign.duckdb")}


def count_stored_targets(directory):
    [(target_count,)] = duckdb.connect(directory / "campaign.duckdb").sql("select count(*) from targets").fetchall()
    return target_count


@pytest.mark.slow
def test_invalid_input_preserves_results(stale_campaign):
    results_before = read_result_files(stale_campaign)
    replace_in_file(stale_campaign / "targets.csv", "1080 Line", "")
    run_cli_expecting_error("compute", stale_campaign)
    assert read_result_files(stale_campaign) == results_before


@pytest.mark.slow
def test_full_disk_preserves_results(stale_campaign):
    import resource

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    results_before = read_result_files(stale_campaign)
    compute_command = [*CLI_COMMAND, "compute", stale_campaign]
    process = subprocess.run(compute_command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert process.returncode == 1, process.stderr
    assert "space" in process.stderr
    assert "Traceback" not in process.stderr
    assert read_result_files(stale_campaign) == results_before
    assert not list(stale_campaign.glob(".*"))

    # The only large file that `report` writes is a cache entry, which is optional.
    run_cli("compute", stale_campaign)
    report_command = [*CLI_COMMAND, "report", stale_campaign, "-o", "note.md"]
    environment = os.environ | {"ZOOBENCH_CACHE": "empty-cache"}
    process = subprocess.run(
        report_command, preexec_fn=limit_file_size, env=environment, capture_output=True, text=True
    )
    assert (process.returncode, process.stderr) == (0, "")


@pytest.mark.slow
def test_sigkill_between_write_and_rename_preserves_results(stale_campaign):
    results_before = read_result_files(stale_campaign)
    script = (
        "import os, zoobench_duck\n"
        "os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
        f"zoobench_duck.compute({str(stale_campaign)!r})"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    assert read_result_files(stale_campaign) == results_before
    assert list(stale_campaign.glob(".*"))
    run_cli("compute", stale_campaign)
    run_cli("verify", stale_campaign)
    assert not list(stale_campaign.glob(".*"))


@pytest.mark.slow
def test_concurrent_compute_processes_succeed(stale_campaign):
    command = [*CLI_COMMAND, "compute", stale_campaign]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    run_cli("verify", stale_campaign)
    assert count_stored_targets(stale_campaign) == 100


@pytest.mark.slow
def test_commands_run_while_duckdb_shell_locks_database(stale_campaign):
    program = Path(sys.executable).with_name("duckdb")
    command = [program, "-list", "-noheader", stale_campaign / "campaign.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:
        print("create table mine as select 1; select 'ready';", file=shell.stdin, flush=True)
        assert shell.stdout.readline() == "ready\n"
        run_cli("query", stale_campaign, "from baselines")
        message = run_cli_expecting_error("compute", stale_campaign)
        assert "has tables that zoobench-duck did not write (mine)" in message
        print("drop table mine; select 'ready';", file=shell.stdin, flush=True)
        assert shell.stdout.readline() == "ready\n"
        run_cli("compute", stale_campaign)
        shell.communicate("")
    run_cli("verify", stale_campaign)
    assert count_stored_targets(stale_campaign) == 100


@pytest.fixture
def temporary_directory(tmp_path):
    directory = tmp_path / "temporary"
    directory.mkdir()
    return directory


@pytest.mark.slow
def test_progress_is_shown_only_on_a_terminal_and_sigint_aborts_query(gravityspy_directory, temporary_directory):
    master_fd, slave_fd = os.openpty()
    environment = {"TERM": "xterm", "TMPDIR": str(temporary_directory), "ZOOBENCH_CACHE": os.environ["ZOOBENCH_CACHE"]}

    def start_query(stderr):
        return subprocess.Popen(
            [*CLI_COMMAND, "query", gravityspy_directory, LONG_RUNNING_SQL, "--threads", "1"],
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=environment,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    terminal_process = start_query(stderr=slave_fd)
    piped_process = start_query(stderr=subprocess.PIPE)
    os.close(slave_fd)
    try:
        terminal_output = b""
        while b"Working" not in terminal_output:
            terminal_output += os.read(master_fd, 1000)
        time.sleep(0.5)
        terminal_process.send_signal(signal.SIGINT)
        piped_process.send_signal(signal.SIGINT)
        stdout, _ = terminal_process.communicate(timeout=30)
        assert stdout == b""
        stdout, stderr = piped_process.communicate(timeout=30)
        assert stdout == b""
        assert stderr == b"\nAborted!\n"
        assert not list(temporary_directory.iterdir())
    finally:
        terminal_process.kill()
        piped_process.kill()


@pytest.fixture
def query_process(gravityspy_directory, temporary_directory, monkeypatch):
    """Yield a process that runs LONG_RUNNING_SQL, once it has decompressed an export into `temporary_directory`."""
    monkeypatch.setenv("TMPDIR", str(temporary_directory))
    export_path = gravityspy_directory / "classifications.csv"
    export_path.write_bytes(gzip.compress(export_path.read_bytes()))

    def reset_sighup_handler():
        """Restore the default action, which a process has when an interactive shell starts it."""
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    command = [*CLI_COMMAND, "query", gravityspy_directory, LONG_RUNNING_SQL, "--threads", "1"]
    with subprocess.Popen(command, preexec_fn=reset_sighup_handler) as process:
        while not list(temporary_directory.glob("*/votes_1")):
            assert process.poll() is None
            time.sleep(0.01)
        yield process
        process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_termination_signal_deletes_decompressed_export(query_process, temporary_directory, signal_name):
    signal_number = getattr(signal, signal_name)
    query_process.send_signal(signal_number)
    assert query_process.wait(timeout=30) == 128 + signal_number
    assert not list(temporary_directory.iterdir())


@pytest.mark.slow
def test_next_command_deletes_temporary_files_only_of_dead_processes(query_process, temporary_directory):
    subprocess.run([*CLI_COMMAND, "verify", "gravityspy"], check=True)
    assert list(temporary_directory.glob("*/votes_1"))
    query_process.kill()
    query_process.wait()
    subprocess.run([*CLI_COMMAND, "list"], check=True)
    assert not list(temporary_directory.iterdir())


@pytest.mark.slow
def test_closing_connection_deletes_spill_directory(gravityspy_directory, temporary_directory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(temporary_directory))
    connection = zoobench_duck.connect(gravityspy_directory, threads=1, memory_limit="150MB")
    assert not list(temporary_directory.iterdir())
    connection.execute("create table large as select hash(range) as x from range(20_000_000)")
    assert list(temporary_directory.iterdir())
    connection.close()
    assert not list(temporary_directory.iterdir())


@pytest.mark.slow
def test_directory_name_can_contain_question_mark(gravityspy_directory):
    directory = gravityspy_directory.rename("better?")
    run_cli("compute", directory)
    run_cli("compare", directory)
    rows = run_duckdb_shell("select count(*) as n from targets;", "-readonly", directory / "campaign.duckdb")
    assert rows == [{"n": 100}]


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["compute", "gravityspy"], ["query", "gravityspy", "from targets"], ["--help"]])
def test_enospc_on_stdout_is_reported_once(arguments):
    with Path("/dev/full").open("w") as full_device:
        process = subprocess.run([*CLI_COMMAND, *arguments], stdout=full_device, stderr=subprocess.PIPE, text=True)
    assert process.returncode == 1, process.stderr
    assert process.stderr.count("Error") == 1, process.stderr
    assert "No space left" in process.stderr
