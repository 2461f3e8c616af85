"""Redact paths for publication. An absolute path, or one outside the campaign, can identify its author."""

import hashlib
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

REDACTED_PREFIX = ".../"
PATH_IN_TEXT = re.compile(
    r"""
    (?: (?<![\w:/.~\\]) (?: (?:~|\.\.|[A-Za-z]:)[/\\] | \\\\(?=\w+\\) | /(?!v\d|api/)(?=[^\s/]+/) | file:/+ )
      | (?<=\w/)/  # a provider's name, then an absolute path
    )
    (?: [^\s/\\]+ (?: [ ] [^\s/\\-][^\s/\\]* )* [/\\] )*  # a directory's name may have several words
    """,
    re.VERBOSE,
)
"""Matches the directory part of a local path, but not /no_think, \\boxed{x}, /v1/chat/completions or a URL."""


def find_file_inside(directory: Path, name: str) -> Path | None:
    """Return the resolved path of the file `name`, or None if it is missing or resolves outside `directory`."""
    try:
        path = (directory / name.replace("\\", "/")).resolve()
        return path if path.is_relative_to(directory.resolve()) and path.is_file() else None
    except OSError, ValueError, RuntimeError:
        return None


def is_local_path(text: str) -> bool:
    path = PureWindowsPath(text)  # accepts both / and \ as separators
    return bool(path.root) or ".." in path.parts or text.startswith(("~/", "~\\", "file:"))


def redact_model_name(name: str) -> str:
    """Redact a local path in `name`. Inspect identifies a local model by its path.

    For example, hf//home/someone/checkpoints/final becomes hf/...1a2b3c/final.
    """
    provider, separator, model = name.partition("/")
    prefix, path = ("", name) if is_local_path(provider + separator) else (provider + separator, model)
    if not is_local_path(path):
        return name
    basename = PureWindowsPath(path).name
    return prefix + _hash_directory(path[: path.rindex(basename)]) + basename


def redact_settings(value: Any) -> Any:
    """Redact each local path within a run's settings, also inside longer text such as a command line."""
    if isinstance(value, dict):
        return {key: redact_settings(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(redact_settings, value))
    return PATH_IN_TEXT.sub(lambda match: _hash_directory(match[0]), value) if isinstance(value, str) else value


def _hash_directory(directory: str) -> str:
    """Return a short hash of `directory` as a path prefix.

    A suite matches models by name and settings, so small/final and large/final must stay distinct.
    """
    return f"...{hashlib.sha256(directory.encode()).hexdigest()[:6]}/"


def redact_path(text: str, directory: Path | None = None) -> str:
    """Return the local path `text` relative to `directory` if it is inside, and otherwise only its basename.

    Text that is not a local path is returned unchanged.
    """
    if not is_local_path(text):
        return text
    if directory:
        path = Path(os.path.normpath(directory.absolute() / text))
        for parent in (Path(os.path.normpath(directory.absolute())), directory.resolve()):
            if path.is_relative_to(parent):
                return path.relative_to(parent).as_posix()
        if linked_path := find_file_inside(directory, text):
            return linked_path.relative_to(directory.resolve()).as_posix()
    return REDACTED_PREFIX + PureWindowsPath(text).name
