"""Replace and delete several files of a directory atomically.

New files are staged in a hidden subdirectory. A journal and a backup of each replaced file are written there before
the first rename. If the process fails, it rolls back. If it is killed, the next transaction rolls back.
"""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

import msgspec

from zoobench_duck.errors import InputError
from zoobench_duck.storage.atomic import encode_json, flush_to_disk, replace_file, write_file_atomically
from zoobench_duck.storage.manifest import FileHashes, hash_file, require_relative_names
from zoobench_duck.storage.temporary import lock_directory, remove_locked_directory

STAGING_DIRECTORY = ".zoobench-staging"
DELETED_HASH = ""
"""The sentinel hash that marks a deletion in the journal."""


class Transaction:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.staged: FileHashes = {}
        self._staging_directory = directory / STAGING_DIRECTORY
        self._journal_path = self._staging_directory / "journal.json"

    def stage_file(self, name: str, content: bytes) -> None:
        self.staged[name] = hashlib.sha256(content).hexdigest()
        self._get_staging_path("new", name).write_bytes(content)

    def commit_changes(self, names: Collection[str]) -> None:
        """Write each of `names` that is staged, in order, and delete the others."""
        for name in names:
            if name in self.staged:
                flush_to_disk(self._get_staging_path("new", name))
                if (self.directory / name).exists():
                    shutil.copy2(self.directory / name, self._get_staging_path("old", name))
        write_file_atomically(
            self._journal_path, encode_json({name: self.staged.get(name, DELETED_HASH) for name in names})
        )
        for name in names:
            path = self.directory / name
            if name in self.staged:
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(self._get_staging_path("new", name), path)
            else:
                path.replace(self._get_staging_path("old", name))
        self._journal_path.unlink()
        self._remove_empty_parents([name for name in names if name not in self.staged])

    def roll_back(self) -> None:
        """Undo the changes that the journal lists, if it exists. Skip any file that was edited since."""
        if not self._journal_path.is_file():
            return
        try:
            changes = msgspec.json.decode(self._journal_path.read_bytes(), type=dict[str, str])
            require_relative_names(changes)
        except ValueError:
            raise InputError(f"{self._journal_path} is damaged. Delete {self._staging_directory}.") from None
        names = [name for name in changes if not find_link(self.directory, name)]
        for name in names:
            path, backup = self.directory / name, self._get_staging_path("old", name)
            if (hash_file(path) or DELETED_HASH) == changes[name]:
                if backup.is_file():
                    backup.replace(path)
                elif changes[name] != DELETED_HASH:
                    path.unlink()
        self._journal_path.unlink()
        self._remove_empty_parents(names)

    def _get_staging_path(self, version: str, name: str) -> Path:
        return self._staging_directory / f"{version}-{hashlib.sha256(name.encode()).hexdigest()}"

    def _remove_empty_parents(self, names: Collection[str]) -> None:
        parents = {parent for name in names for parent in Path(name).parents[:-1]}
        _remove_empty_directories([self.directory / parent for parent in sorted(parents, reverse=True)])


@contextmanager
def open_transaction(directory: Path) -> Iterator[Transaction]:
    """Create `directory` if it is missing, and lock it. On exit, discard uncommitted changes."""
    staging_directory = directory / STAGING_DIRECTORY
    created_directories = list(takewhile(lambda path: not path.exists(), [directory, *directory.parents]))
    staging_directory.mkdir(parents=True, exist_ok=True)
    descriptor = lock_directory(staging_directory)
    if descriptor is None:
        raise InputError(
            f"another command is writing {directory}. Wait for it or, if there is none, delete {staging_directory}."
        )
    transaction = Transaction(directory)
    try:
        transaction.roll_back()
        for stale_file in [*staging_directory.glob("new-*"), *staging_directory.glob("old-*")]:
            stale_file.unlink()
        yield transaction
    finally:
        try:
            transaction.roll_back()
        except BaseException:
            os.close(descriptor)  # the journal stays for the next transaction
            raise
        remove_locked_directory(staging_directory, descriptor)
        _remove_empty_directories(created_directories)


def find_link(directory: Path, name: str) -> Path | None:
    """Return the first symbolic link or junction on the path `name` within `directory`."""
    parts = Path(name).parts
    paths = [directory.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    return next((path for path in paths if path.is_symlink() or path.is_junction()), None)


def _remove_empty_directories(directories: list[Path]) -> None:
    for directory in directories:
        with suppress(OSError):
            directory.rmdir()
