"""A large input is parsed once, and no cache failure or corruption can change a result."""

import errno
import io
import json
import os
import shutil
import stat
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import duckdb
import pytest

import zoobench_duck
from tests import exports
from tests.conftest import (
    CLI_COMMAND,
    compute_scores,
    query_column,
    query_rows,
    replace_in_file,
    run_cli,
    run_cli_expecting_error,
    run_duckdb_shell,
)
from tests.exports import build_question, build_row, build_shortcut, build_survey
from tests.made_up import write_rows
from zoobench_duck.session import loading, table_cache
from zoobench_duck.storage import cache as cache_module
from zoobench_duck.storage import hashes
from zoobench_duck.storage.cache import Cache

ROWS = [
    build_row(1, "A", build_question("I am login-a", "T4"), user_name="login-a", workflow_version="1.1"),
    build_row(1, "B", user_name="login-a"),
    build_row(1, "A", user_name="login-b", created_at="2025-01-01 00:00:00 UTC"),
    build_row(1, "B", user_name="not-logged-in-00112233445566778899"),
    build_row(2, "B", user_name="login-c"),
    build_row(2, "A", user_name="login-c", workflow_id=8),
    build_row(2, "B", user_name="login-d", gold_standard="true"),
]
VOTES_TOML = 'workflow = 7\nrepeats = "keep"'


@pytest.fixture(autouse=True)
def disable_cache_size_thresholds(monkeypatch):
    monkeypatch.setattr(table_cache, "MIN_CACHED_BYTES", 0)
    monkeypatch.setattr(hashes, "MIN_CACHED_HASH_BYTES", 0)


class FileReads(NamedTuple):
    hashed: list[str]
    parsed: list[str]


@pytest.fixture
def file_reads(monkeypatch):
    """Record the names of the files that are hashed and parsed after this fixture is set up."""
    reads = FileReads(hashed=[], parsed=[])
    compute_sha256, prepare_source = hashes.compute_sha256, loading.prepare_source

    def record_and_hash(path, *arguments):
        reads.hashed.append(path.name)
        return compute_sha256(path, *arguments)

    def record_and_prepare(file, *arguments):
        reads.parsed.append(file.path.name)
        return prepare_source(file, *arguments)

    monkeypatch.setattr(hashes, "compute_sha256", record_and_hash)
    monkeypatch.setattr(loading, "prepare_source", record_and_prepare)
    return reads


def wait_for_clock_tick():
    """Sleep for one tick of the file system's clock: the hash of a file that changed more recently is not cached."""
    time.sleep(0.06)


@pytest.fixture
def computed_campaign(create_campaign):
    directory = create_campaign(
        ROWS, {1: "A"}, votes_toml=VOTES_TOML, runs={"m": {1: "A", 2: "A"}}, suffix_toml="[selection]"
    )
    (directory / "team.txt").write_text("LOGIN-B\n")
    wait_for_clock_tick()
    assert compute_scores(directory).average_volunteer == 0.5
    return directory


@pytest.mark.slow
def test_later_commands_neither_hash_nor_parse(computed_campaign, file_reads):
    run_cli("compute", computed_campaign)
    run_cli("compare", computed_campaign)
    run_cli("report", computed_campaign, "-o", "page.html")
    assert query_column(computed_campaign, "select count(*) from votes") == [4]
    assert zoobench_duck.load_baselines(computed_campaign)["n_votes"] == 4
    run_cli("prepare", computed_campaign, "--out", "frozen")
    assert "votes.csv" not in file_reads.hashed + file_reads.parsed
    assert "read_csv(" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file_name", "old_text", "new_text"),
    [
        ("targets.csv", "1,A", "1,B\n2,B"),
        ("campaign.toml", '"keep"', '"first"'),
        ("campaign.toml", "[votes]", '[votes]\nexclude = "B"'),
        ("campaign.toml", "[votes]", '[votes]\nversions.min = "2.0"'),
        ("campaign.toml", "[votes]", "[votes]\nuntil = 2024-12-31"),
        ("campaign.toml", "[votes]", '[votes]\nexclude_volunteers = "team.txt"'),
        ("campaign.toml", 'file = "targets.csv"', "gold_standard = true"),
        ("campaign.toml", "[votes]", 'method = "leave_one_out"\n[votes]'),
    ],
)
def test_a_changed_cohort_or_rule_reuses_the_parsed_votes_and_verifies(
    computed_campaign, file_reads, file_name, old_text, new_text
):
    replace_in_file(computed_campaign / file_name, old_text, new_text)
    assert compute_scores(computed_campaign).average_volunteer != 0.5
    assert "votes.csv" not in file_reads.hashed + file_reads.parsed
    run_cli("verify", computed_campaign)


@pytest.mark.slow
def test_init_populates_the_cache_and_a_copied_file_hits_by_hash(create_campaign, file_reads, tmp_path):
    directory = create_campaign(ROWS[1:], {1: "A"})
    wait_for_clock_tick()
    run_cli("init", "mine", "--votes", directory / "votes.csv", "--targets", directory / "targets.csv", "--workflow", 7)
    assert compute_scores("mine").average_volunteer == 1 / 3
    shutil.copy(directory / "votes.csv", "copy.csv")
    replace_in_file(tmp_path / "mine/campaign.toml", f"{directory.name}/votes.csv", "copy.csv")
    assert compute_scores("mine").average_volunteer == 1 / 3
    assert file_reads.parsed == ["votes.csv", "targets.csv"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "old_toml", "new_toml"),
    [
        (
            [build_row(1, "A", build_question("B", "T2")), build_row(1, "A", build_question("A", "T2"))],
            'task = "T1"',
            'task = "T2"',
        ),
        (
            [build_row(1, build_survey("A")), build_row(1, build_survey(), build_shortcut("B"))],
            'task = "T1"\nignore_shortcut = "T9"',
            'task = "T1"\nshortcut = "T9"',
        ),
        ([build_row(1, "A"), build_row(1, "B", metadata="{}")], 'task = "T1"\nlive_only = true', 'task = "T1"'),
        ([["subject_id", "choice", "site"], [1, "A", "x"], [1, "B", "y"]], "keep.site = 'x'", "drop.site = 'zzzzz'"),
        ([["subject_id", "choice", "other"], [1, "A", "A"], [1, "A", "B"]], "#", "columns.choice = 'other'"),
    ],
    ids=["task", "shortcut", "live", "filter", "column"],
)
def test_a_setting_that_affects_parsing_invalidates_the_cache(create_campaign, rows, old_toml, new_toml):
    directory = create_campaign(rows, {1: "A"}, votes_toml=old_toml)
    assert compute_scores(directory).average_volunteer == 1
    replace_in_file(directory / "campaign.toml", old_toml, new_toml)
    assert compute_scores(directory).average_volunteer == 0.5


@pytest.mark.slow
def test_model_scores_are_cached_after_compare(computed_campaign, monkeypatch):
    run_cli("report", computed_campaign, "-o", "before.html")
    first_output = run_cli("compare", computed_campaign, "--json").stdout
    (computed_campaign / "campaign.duckdb").unlink()
    monkeypatch.setattr(loading, "open_run", None)
    assert run_cli("compare", computed_campaign, "--json").stdout == first_output
    assert run_duckdb_shell("select score from model_scores", computed_campaign / "campaign.duckdb") == [{"score": 1}]
    run_cli("report", computed_campaign, "-o", "after.html")
    assert Path("after.html").read_bytes() == Path("before.html").read_bytes()
    sql = "select max(score) from model_scores, contents where name = 'targets' having count(*) = 1"
    assert query_column(computed_campaign, sql)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file_name", "old_text", "new_text"),
    [
        ("runs/m.csv", "1,A", "1,B"),
        ("targets.csv", "1,A", "1,B"),
        ("campaign.toml", "[selection]", "[[runs]]\nfile = 'runs/m.csv'\ndrop.subject_id = 1\nmissing = 'wrong'"),
    ],
)
def test_an_input_change_invalidates_cached_model_scores(computed_campaign, file_name, old_text, new_text):
    run_cli("compare", computed_campaign)
    replace_in_file(computed_campaign / file_name, old_text, new_text)
    assert query_column(computed_campaign, "select score from model_scores") == [0]


@pytest.mark.slow
def test_a_query_after_compare_can_modify_tables_or_build_uncached_tables(computed_campaign):
    run_cli("compare", computed_campaign)
    sql = "update targets set target = 'B'; select score from model_scores"
    assert query_column(computed_campaign, sql) == [0]
    sql = "select count(*) from model_scores, answers, confusion, standings"
    assert query_column(computed_campaign, sql) == [5 * 2]
    assert len(query_rows(computed_campaign, "select k from crowd_curve, model_scores", "--max-crowd", 1)) == 1


@pytest.mark.slow
def test_a_sql_change_invalidates_the_cache(computed_campaign, patch_sql):
    patch_sql("method/scorer/exact.sql", old="given = expected", new="true")
    assert compute_scores(computed_campaign).average_volunteer == 1


@pytest.mark.slow
def test_an_edit_that_preserves_size_and_mtime_is_detected(computed_campaign):
    path = computed_campaign / "votes.csv"
    old_stat = path.stat()
    with path.open("r+b") as file:
        file.seek(path.read_bytes().index(b'""B""'))
        file.write(b'""A""')
    os.utime(path, ns=(old_stat.st_atime_ns, old_stat.st_mtime_ns))
    new_stat = path.stat()
    assert new_stat.st_size == old_stat.st_size
    assert new_stat.st_mtime_ns == old_stat.st_mtime_ns
    assert new_stat.st_ino == old_stat.st_ino
    assert "the votes file changed" in run_cli_expecting_error("compare", computed_campaign)
    assert query_column(computed_campaign, "select score from subject_scores") == [0.75]


def test_the_hash_of_a_file_changed_within_one_clock_tick_is_not_cached(tmp_path, cache_directory, monkeypatch):
    path = tmp_path / "votes.csv"
    path.write_text("new")
    monkeypatch.setattr(time, "time_ns", lambda: path.stat().st_ctime_ns + 1000)
    hashes.BackgroundHasher([path], Cache(cache_directory), hashes.InputVersions()).wait_for_hashes()
    assert not cache_directory.exists()


@pytest.mark.slow
def test_verify_bypasses_the_cache(computed_campaign, cache_directory, file_reads):
    original_entries = sorted(cache_directory.iterdir())
    run_cli("verify", computed_campaign)
    assert sorted(file_reads.hashed) == sorted(file_reads.parsed) == ["targets.csv", "votes.csv"]
    assert sorted(cache_directory.iterdir()) == original_entries


def flip_middle_byte(entry):
    content = bytearray(entry.read_bytes())
    content[len(content) // 2] ^= 1
    entry.write_bytes(content)


def modify_cached_scores(entry):
    if entry.name.startswith("campaign"):
        with duckdb.connect(entry) as connection:
            connection.execute("update subject_scores set score = 1")


def replace_with_directory(entry):
    entry.unlink()
    entry.mkdir()


@pytest.mark.slow
@pytest.mark.parametrize(
    "corrupt_entry",
    [flip_middle_byte, modify_cached_scores, replace_with_directory, Path.unlink, lambda entry: entry.write_bytes(b"")],
    ids=["flipped", "edited", "directory", "deleted", "emptied"],
)
def test_corrupt_entries_do_not_change_results(computed_campaign, cache_directory, corrupt_entry):
    entries = list(cache_directory.iterdir())
    assert {entry.name.partition("-")[0] for entry in entries} == {"hash", "rows", "campaign"}
    for entry in entries:
        corrupt_entry(entry)
    assert query_column(computed_campaign, "select score from subject_scores") == [0.5]
    assert compute_scores(computed_campaign).average_volunteer == 0.5
    run_cli("verify", computed_campaign)


@pytest.mark.slow
@pytest.mark.parametrize(
    "error", [PermissionError(errno.EACCES, "read-only"), OSError(errno.ENOSPC, "full")], ids=["read-only", "full"]
)
def test_an_unwritable_cache_does_not_change_results(computed_campaign, cache_directory, monkeypatch, error):
    def raise_error(*_, **__):
        raise error

    def close_and_raise(descriptor, _mode):
        os.close(descriptor)
        raise error

    original_entries = sorted(cache_directory.iterdir())
    monkeypatch.setattr(cache_module.os, "fdopen", close_and_raise)
    monkeypatch.setattr(Path, "touch", raise_error)
    replace_in_file(computed_campaign / "targets.csv", "1,A", "2,B")
    assert compute_scores(computed_campaign).average_volunteer == 1
    run_cli("compare", computed_campaign)
    assert sorted(cache_directory.iterdir()) == original_entries


def test_failure_to_create_the_cache_directory_does_not_change_results(create_campaign, cache_directory):
    cache_directory.write_text("a regular file, not a directory")
    assert compute_scores(create_campaign(ROWS, {1: "A"}, votes_toml=VOTES_TOML)).average_volunteer == 0.5


@pytest.mark.slow
def test_deleting_the_cache_does_not_affect_an_open_connection(computed_campaign, cache_directory):
    connection = zoobench_duck.connect(computed_campaign)
    shutil.rmtree(cache_directory)
    assert connection.cursor().execute("select avg(score) from scored_votes").fetchall() == [(0.5,)]


def test_modifying_a_cached_table_does_not_modify_the_cache_entry(computed_campaign):
    sql = "delete from targets; select count(*) as n_targets from targets"
    assert query_rows(computed_campaign, sql) == [{"n_targets": 0}]
    assert query_column(computed_campaign, "select count(*) from targets") == [1]


@pytest.mark.slow
def test_concurrent_processes_populate_the_cache(create_campaign, cache_directory):
    rows = [[index % 10, "AAB"[index % 3], "x" * 300] for index in range(30_000)]
    directory = create_campaign([["subject_id", "choice", "note"], *rows], dict.fromkeys(range(10), "A"))
    wait_for_clock_tick()
    processes = []
    for output_directory in ("a", "b", "c"):
        command = [*CLI_COMMAND, "compute", directory, "--json", "--out", output_directory]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE))
    results = []
    for process in processes:
        stdout, _ = process.communicate()
        results.append(json.loads(stdout))
    assert results == [zoobench_duck.compute(directory)] * 3
    assert {entry.name.partition("-")[0] for entry in cache_directory.iterdir()} == {"hash", "rows", "campaign"}
    run_cli("verify", directory)


def read_cache_text(cache_directory):
    """Return the raw bytes of all entries as text, plus every value in their tables, since DuckDB compresses text."""
    parts = []
    for entry in cache_directory.iterdir():
        parts.append(entry.read_bytes().decode("latin-1"))
        if not entry.name.startswith("hash"):
            with duckdb.connect() as connection:
                connection.execute(f"attach '{entry}' as cache_entry (type duckdb, read_only)")
                for schema, table in connection.sql("select schema_name, table_name from duckdb_tables()").fetchall():
                    parts.append(str(connection.sql(f"from cache_entry.{schema}.{table}").fetchall()))
    return "".join(parts)


@pytest.mark.slow
def test_the_cache_has_owner_only_permissions_and_contains_no_login(
    computed_campaign, create_campaign, cache_directory, tmp_path
):
    long_answer_row = build_row(1, "A", build_question("login-e " * 100, "T4"), user_name="login-e")
    exports.write_export(tmp_path / "export.csv", [*ROWS, long_answer_row])
    run_cli("init", "mine", "--votes", "export.csv", "--workflow", 7, "--task", "T1")
    votes = [["subject_id", "choice", "volunteer", "vote_id", "site"], [1, "A", "login-f", "login-g-1", "login-h"]]
    directory = create_campaign(
        votes, None, votes_toml='drop.site = "lab"', targets_toml='file = "t.csv"\ndrop.by = "me"'
    )
    write_rows(directory / "t.csv", [["subject_id", "target", "by"], [1, "A", "login-i"]])
    run_cli("compute", directory)
    cache_text = read_cache_text(cache_directory)
    assert "Which is it?" in cache_text
    for letter in "abcdefghi":
        assert f"login-{letter}" not in cache_text
    assert "00112233445566778899" not in cache_text
    assert stat.S_IMODE(cache_directory.stat().st_mode) == 0o700
    assert {stat.S_IMODE(entry.stat().st_mode) for entry in cache_directory.iterdir()} == {0o600}


def test_eviction_bounds_the_cache_size_and_preserves_unrelated_files(cache_directory, monkeypatch):
    monkeypatch.setattr(cache_module, "MAX_CACHE_BYTES", 250)
    bounded_cache = Cache(cache_directory)
    bounded_cache.store_entry("too-large", io.BytesIO(bytes(251)))
    for age_seconds, key in ((20, "used"), (10, "unused")):
        bounded_cache.store_entry(key, io.BytesIO(bytes(100)))
        os.utime(next(cache_directory.glob(f"{key}.*")), (time.time() - age_seconds,) * 2)
    for file_name in ("mine.txt", "unfinished-x.zoobench-cache"):
        (cache_directory / file_name).write_bytes(b"x")
        os.utime(cache_directory / file_name, (0, 0))
    assert bounded_cache.load_entry("used", io.BytesIO())
    bounded_cache.store_entry("new", io.BytesIO(bytes(100)))
    assert sorted(entry.name.partition(".")[0] for entry in cache_directory.iterdir()) == ["mine", "new", "used"]


def test_an_entry_owned_by_another_user_is_not_loaded(cache_directory, monkeypatch):
    Cache(cache_directory).store_entry("foreign", io.BytesIO(b"x"))
    monkeypatch.setattr(os, "getuid", lambda: cache_directory.stat().st_uid + 1)
    assert not Cache(cache_directory).load_entry("foreign", io.BytesIO())
