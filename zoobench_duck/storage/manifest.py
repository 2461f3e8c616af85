"""The manifest of an output directory: the files that zoobench-duck wrote there, each with its SHA-256."""

from pathlib import Path, PureWindowsPath
from typing import Any, Literal

import msgspec

from zoobench_duck.errors import InputError
from zoobench_duck.storage.digest import compute_sha256
from zoobench_duck.storage.json_files import read_json

MANIFEST_FILE = "zoobench-manifest.json"
MANIFEST_FORMAT = 1

type DirectoryKind = Literal["frozen_campaign", "site", "page_images"]
type FileHashes = dict[str, str]
"""The SHA-256 of each file, by its POSIX path within a directory."""


class Manifest(msgspec.Struct, omit_defaults=True):
    format: int
    kind: DirectoryKind
    synthetic: bool
    files: FileHashes
    settings: dict[str, Any] = {}
    """The settings that `prepare` wrote to campaign.toml. Users may add to that file, so it is not hashed."""

    def __post_init__(self) -> None:
        require_relative_names(self.files)


def require_relative_names(files: FileHashes) -> None:
    """Raise ValueError if a name in `files` could resolve outside the directory. A manifest is untrusted input."""
    for name in files:
        path = PureWindowsPath(name)  # accepts both / and \ as separators
        if path.anchor or not path.parts or ".." in path.parts or "\0" in name:
            raise ValueError(f'"{name}" is not a path within the directory')


def read_manifest(directory: Path) -> Manifest | None:
    path = directory / MANIFEST_FILE
    try:
        manifest = read_json(path, Manifest)
    except FileNotFoundError, NotADirectoryError:
        return None
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from a copy.") from None
    if manifest.format != MANIFEST_FORMAT:
        raise InputError(
            f"{path} has format {manifest.format}, and this release reads {MANIFEST_FORMAT}. Upgrade to read it."
        )
    return manifest


def hash_file(path: Path) -> str | None:
    """Return the SHA-256 of `path`, or None if it is not a regular file."""
    return compute_sha256(path) if path.is_file() else None


def list_changed_files(directory: Path, files: FileHashes) -> dict[str, Literal["changed", "is missing"]]:
    hashes = {name: hash_file(directory / name) for name in files}
    return {name: "changed" if hashes[name] else "is missing" for name in files if hashes[name] != files[name]}


def find_owner(path: Path) -> Path | None:
    """Return the directory whose manifest lists `path`, or is `path`."""
    path = path.resolve()
    for directory in path.parents:
        manifest = read_manifest(directory)
        if manifest and path.relative_to(directory).as_posix() in (*manifest.files, MANIFEST_FILE):
            return directory
    return None
