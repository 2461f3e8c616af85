"""Read the JSON files that we store."""

from codecs import BOM_UTF8
from pathlib import Path

import msgspec

from zoobench_duck.storage.limits import MAX_RESULT_BYTES, read_bounded


def read_json[T](path: Path, expected_type: type[T]) -> T:
    """Decode `path` as `expected_type`. Raise msgspec.DecodeError for every kind of invalid content."""
    try:
        return msgspec.json.decode(read_bounded(path, MAX_RESULT_BYTES).removeprefix(BOM_UTF8), type=expected_type)
    except (UnicodeDecodeError, RecursionError) as error:
        raise msgspec.DecodeError(str(error)) from None
