"""Decide whether an existing result may be replaced: it must be ours, of this campaign, with nothing added."""

from pathlib import Path

import msgspec

from zoobench_duck.config.campaign import CAMPAIGN_FILE, SUITE_FILE
from zoobench_duck.errors import InputError
from zoobench_duck.results.stored_json import Result
from zoobench_duck.storage.json_files import read_json


def require_replaceable_result(path: Path, result: Result, default_directory: Path | None) -> None:
    """Raise InputError unless `path` is absent, empty, or an earlier version of `result`.

    In `default_directory` the campaign may have been renamed and changed at once. Elsewhere the file must match it.
    """
    if not has_content(path):
        return
    try:
        existing = read_json(path, dict[str, msgspec.Raw])
    except msgspec.DecodeError:
        existing = {}
    if not {"baselines", "method"} <= existing.keys() <= {*result, "pair"}:
        raise build_ownership_error(path, "is not a result that this command wrote, or was edited manually")
    if default_directory and path.parent.resolve() == default_directory.resolve():
        return
    is_in_other_campaign = any((path.parent / name).exists() for name in (CAMPAIGN_FILE, SUITE_FILE))
    identifying_keys = ["fingerprint"] if is_in_other_campaign else ["fingerprint", "campaign", "title"]
    if not any(key in existing and msgspec.json.decode(existing[key]) == result[key] for key in identifying_keys):
        raise build_ownership_error(path, "is the result of another campaign or suite")


def has_content(path: Path) -> bool:
    """Return whether `path` is a file that is not empty. Raise InputError if it is a link or a special file."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise build_ownership_error(path, "is a symbolic link, or is not a regular file")
    return path.exists() and path.stat().st_size > 0


def build_ownership_error(path: Path, cause: str) -> InputError:
    return InputError(f"{path} {cause}, so it was not replaced. Move or delete it, or set --out to another directory.")
