"""An output directory that may also contain user files. Only unmodified, owned files are replaced or deleted."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from zoobench_duck.errors import InputError, join_causes
from zoobench_duck.storage.atomic import encode_json
from zoobench_duck.storage.manifest import (
    MANIFEST_FILE,
    MANIFEST_FORMAT,
    DirectoryKind,
    FileHashes,
    Manifest,
    hash_file,
    read_manifest,
)
from zoobench_duck.storage.transaction import Transaction, find_link, open_transaction

BACKUP_DIRECTORY = "zoobench-backup"


class OutputDirectory:
    def __init__(self, transaction: Transaction, kind: DirectoryKind) -> None:
        self.path = transaction.directory
        self.manifest = read_manifest(self.path)
        if self.manifest and self.manifest.kind != kind:
            raise InputError(
                f"{self.path} is already an output directory of the kind {self.manifest.kind}."
                " Choose another directory."
            )
        self.owned_files: FileHashes = dict(self.manifest.files) if self.manifest else {}
        """The files that may be replaced or deleted, if they still have these hashes."""
        self._kind = kind
        self._transaction = transaction
        self._manifest_files: FileHashes = {}
        self._unverified_names: set[str] = set()

    def stage_file(self, name: str, content: bytes, is_listed: bool = True) -> None:
        """Add a file to the directory's next version and, if `is_listed`, to its manifest."""
        self._transaction.stage_file(name, content)
        if is_listed:
            self._manifest_files[name] = self._transaction.staged[name]

    def adopt_file(self, name: str, needs_backup: bool = False) -> None:
        """Mark `name` as owned although no manifest lists it. Set `needs_backup` if an edit could be undetected."""
        if not find_link(self.path, name) and (digest := hash_file(self.path / name)):
            self.owned_files[name] = digest
            if needs_backup:
                self._unverified_names.add(name)

    def list_changes(self, edit_remedy: str = "") -> list[str]:
        """Return the files to write, then those to delete. Raise InputError if any is not owned or was edited."""
        staged = self._transaction.staged
        changes, conflicts, has_edits = [], [], False
        for name in staged | self.owned_files:
            digest = hash_file(self.path / name)
            if conflict := self._find_conflict(name, digest):
                conflicts.append(conflict)
            elif digest and digest not in (self.owned_files[name], staged.get(name)):
                conflicts.append(f"{self.path / name} was edited")
                has_edits = True
            elif digest != staged.get(name):
                changes.append(name)
        if conflicts:
            causes = join_causes(list(dict.fromkeys(conflicts)))
            remedy = f"Move or delete each, or choose another directory. {edit_remedy if has_edits else ''}".strip()
            raise InputError(f"nothing was written to {self.path}, because {causes}. {remedy}")
        return changes

    def commit_files(
        self, is_synthetic: bool, backup_parent: Path, settings: dict[str, Any] | None = None
    ) -> list[str]:
        """Commit the staged files and the manifest, preserving the user's files. Return messages for the user."""
        manifest = Manifest(
            MANIFEST_FORMAT, self._kind, is_synthetic, dict(sorted(self._manifest_files.items())), settings or {}
        )
        self.adopt_file(MANIFEST_FILE)
        if self._manifest_files:
            self._transaction.stage_file(MANIFEST_FILE, encode_json(manifest))
        changes = self.list_changes()
        messages = []
        if unverified_names := [name for name in changes if name in self._unverified_names]:
            backup_directory = self._back_up_files(unverified_names, backup_parent / BACKUP_DIRECTORY)
            messages.append(
                f"{self.path} had no manifest to show whether its files were edited, so the earlier ones are kept in"
                f" {backup_directory}. Delete that directory if you edited none, and do not publish it."
            )
        self._transaction.commit_changes(changes)
        return messages

    def _find_conflict(self, name: str, digest: str | None) -> str | None:
        """Return a description of any link or unowned file on the path `name`, or None."""
        path = self.path / name
        if name not in self._transaction.staged and not path.exists(follow_symlinks=False):
            return None
        if link := find_link(self.path, name):
            return f"{link} is a symbolic link"
        for parent in Path(name).parents[:-1]:
            if (self.path / parent).exists() and not (self.path / parent).is_dir():
                return f"{self.path / parent} is not a directory"
        if path.exists() and (name not in self.owned_files or not digest):
            return f"{path} is a file that zoobench-duck did not write"
        return None

    def _back_up_files(self, names: list[str], parent: Path) -> Path:
        candidates = (parent / f"{self.path.resolve().name}-{number}" for number in count(1))
        backup_directory = next(path for path in candidates if not path.exists(follow_symlinks=False))
        for name in names:
            (backup_directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.path / name, backup_directory / name)
        return backup_directory


@contextmanager
def open_output_directory(path: Path, kind: DirectoryKind) -> Iterator[OutputDirectory]:
    with open_transaction(path) as transaction:
        yield OutputDirectory(transaction, kind)
