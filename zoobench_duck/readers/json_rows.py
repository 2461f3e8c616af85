"""Convert JSON objects to a JSON Lines file that DuckDB can read."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from zoobench_duck.errors import InputError
from zoobench_duck.readers import streams
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.sources import Source, choose_max_row_bytes

JSON_ERRORS = (ValueError, RecursionError)
MAX_DOCUMENT_BYTES = 1_000_000_000
MAX_CONTAINER_COUNT = 5_000_000
MAX_ITEM_COUNT = 20_000_000
"""A document is parsed in memory, where each list, object or item takes up to 30 times its encoded size."""


def decode_document(path: Path, blocks: Iterable[bytes]) -> Any:
    """Parse `blocks`, read from `path`, as one JSON value.

    Python's parser accepts the bare NaN that Inspect writes, as DuckDB's does.
    """
    content = bytearray()
    container_count = item_count = 0
    for block in blocks:
        content += block
        container_count += block.count(b"{") + block.count(b"[")
        item_count += block.count(b",")
        if len(content) > MAX_DOCUMENT_BYTES or container_count > MAX_CONTAINER_COUNT or item_count > MAX_ITEM_COUNT:
            raise InputError(
                f"{path}: a JSON document is over the limit of {MAX_DOCUMENT_BYTES:,} bytes, {MAX_CONTAINER_COUNT:,}"
                f" opening brackets or {MAX_ITEM_COUNT:,} commas. Save the run as JSON Lines, or a log as .eval."
            )
    return json.loads(content.decode("utf-8-sig"))


def read_document(path: Path) -> Any:
    return decode_document(path, streams.read_blocks(path))


def convert_json_lines(path: Path, temporary_path: Path) -> Source:
    line_count = 0
    # Counting lines is much faster than parsing them, so a file over the limit fails early.
    for block in streams.read_blocks(path):
        line_count += max(block.count(b"\n"), block.count(b"\r"))
        streams.require_row_count(path, line_count, streams.MAX_RUN_ROW_COUNT)
    return write_objects(path, _parse_json_lines(path), temporary_path)


def write_objects(path: Path, objects: Iterable[Any], temporary_path: Path) -> Source:
    """Write `objects` to `temporary_path` as JSON Lines. The union of their keys becomes the source's header."""
    keys: dict[str, None] = {}
    row_count = max_line_bytes = 0
    encoder = json.JSONEncoder(ensure_ascii=False)
    with temporary_path.open("wb") as output_file:
        for record in objects:
            if not isinstance(record, dict):
                raise InputError(f"{path}: item {row_count + 1} is not a JSON object. Save one object for each answer.")
            keys |= dict.fromkeys(record)
            # A response truncated inside an emoji has an unpaired surrogate, which DuckDB rejects. It becomes "?".
            line = encoder.encode(record).encode(errors="replace") + b"\n"
            max_line_bytes = max(max_line_bytes, output_file.write(line))
            row_count += 1
    file = InputFile(path, "json", header=tuple(key.encode(errors="replace").decode() for key in keys))
    return Source(
        file,
        temporary_path.name,
        temporary_path,
        "jsonl",
        row_count,
        is_rewritten=True,
        max_row_bytes=choose_max_row_bytes(max_line_bytes),
    )


def to_json_path(name: str) -> str:
    """Return `name` unchanged if it is a JSONPath, and otherwise the JSON Pointer to the key `name`."""
    if name.startswith("$"):
        return name
    return "/" + name.replace("~", "~0").replace("/", "~1")


def _parse_json_lines(path: Path) -> Iterator[Any]:
    lines = (line for block in streams.read_blocks(path) for line in block.splitlines())
    for line_number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield decode_document(path, [line])
            except JSON_ERRORS:
                raise InputError(
                    f"{path}, line {line_number}: this is not a complete JSON object in UTF-8."
                    " Correct the line, or save the file again."
                ) from None
