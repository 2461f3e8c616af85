"""A transaction that fails at any rename is rolled back: at once after an error, by the next run after a kill."""

import errno
import multiprocessing
import os
from itertools import count
from pathlib import Path

import pytest

from tests.conftest import snapshot_directory
from zoobench_duck.storage.output_directory import open_output_directory

OLD_FILES = {"same": b"1", "replaced": b"2", "withdrawn/deleted": b"3"}
NEW_FILES = {"same": b"1", "replaced": b"4", "added/new": b"5"}


def write_directory(files):
    with open_output_directory(Path("out"), "site") as output:
        for file_name, content in files.items():
            output.stage_file(file_name, content)
        output.commit_files(is_synthetic=True, backup_parent=Path())


def create_failing_replace(rename_index, interrupt):
    """Return a replacement for os.replace that calls `interrupt` instead of the rename at `rename_index`."""
    original_replace = os.replace
    call_indexes = count()

    def replace_or_interrupt(*paths):
        if next(call_indexes) == rename_index:
            return interrupt()
        return original_replace(*paths)

    return replace_or_interrupt


def raise_disk_full():
    raise OSError(errno.ENOSPC, "No space left on device")


def write_until_killed(directory, rename_index):
    os.chdir(directory)
    os.replace = create_failing_replace(rename_index, lambda: os._exit(9))
    write_directory(NEW_FILES)


RENAME_COUNT = 5  # the journal, three files and the manifest


def test_failure_at_any_rename_is_rolled_back(monkeypatch):
    write_directory(OLD_FILES)
    snapshot_before = snapshot_directory("out")
    for rename_index in range(RENAME_COUNT):
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", create_failing_replace(rename_index, raise_disk_full))
            with pytest.raises(OSError, match="No space"):
                write_directory(NEW_FILES)
        assert snapshot_directory("out") == snapshot_before
    write_directory(NEW_FILES)
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "added",
        "replaced",
        "same",
        "zoobench-manifest.json",
    ]


@pytest.mark.slow
def test_kill_at_any_rename_is_rolled_back_by_next_command(tmp_path):
    write_directory(OLD_FILES)
    snapshot_before = snapshot_directory("out")
    for rename_index in range(RENAME_COUNT):
        process = multiprocessing.get_context("spawn").Process(target=write_until_killed, args=(tmp_path, rename_index))
        process.start()
        process.join()
        assert process.exitcode == 9
        assert snapshot_directory("out") != snapshot_before
        with open_output_directory(Path("out"), "site"):
            pass
        assert snapshot_directory("out") == snapshot_before
