"""What baselines.json and comparison.json have in common."""

from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.errors import StaleResultError
from zoobench_duck.storage.json_files import read_json

type Result = dict[str, Any]
"""A result as it is stored. Its "subjects", of which there may be millions, stay encoded until `decode_subjects`."""

MOVE_REMEDY = "Move or delete it, then run"
"""No command replaces a damaged result, since it may be someone else's file."""


def read_result(path: Path, latest_format: int) -> Result:
    """Raise msgspec.DecodeError if `path` is not a JSON object, and StaleResultError if it has a later format."""
    encoded_values = read_json(path, dict[str, msgspec.Raw])
    try:
        result = {key: raw if key == "subjects" else msgspec.json.decode(raw) for key, raw in encoded_values.items()}
    except (UnicodeDecodeError, RecursionError) as error:
        raise msgspec.DecodeError(str(error)) from None
    stored_format = result.get("format")
    if isinstance(stored_format, int) and stored_format > latest_format:
        raise StaleResultError(
            f"{path} is from a newer zoobench-duck: it has format {stored_format}, and this release reads up to"
            f" {latest_format}. Upgrade to read it."
        )
    return result


def decode_subjects(result: Result) -> Result:
    """Return `result` as plain dicts and lists throughout."""
    return msgspec.json.decode(msgspec.json.encode(result), type=dict[str, Any])
