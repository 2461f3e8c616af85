"""Find where two JSON values differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

TOLERANCE = 1e-12
"""Processors differ in the last digits of a square root or a logarithm."""
MAX_VALUE_LENGTH = 80


class Difference(NamedTuple):
    json_path: str
    old: Any
    new: Any


def find_differences(old: Any, new: Any, json_path: str = "") -> Iterator[Difference]:
    """Yield each innermost value in which `old` and `new` differ. Floats within TOLERANCE are equal."""
    if old == new:
        return
    if (old or new) and isinstance(old or {}, dict) and isinstance(new or {}, dict):
        old, new = old or {}, new or {}
        for key in new | old:
            yield from find_differences(old.get(key), new.get(key), f"{json_path}.{key}".lstrip("."))
    elif json_path == "subjects" and isinstance(old, list) and len(old) == len(new):
        for old_subject, new_subject in zip(old, new, strict=True):
            yield from find_differences(old_subject, new_subject, f"subjects[{new_subject['subject_id']}]")
    elif "notices" in json_path and isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
            yield from find_differences(old_item, new_item, f"{json_path}[{index}]")
    elif not (isinstance(old, float) and isinstance(new, float) and abs(old - new) <= TOLERANCE):
        yield Difference(json_path, old, new)


def describe_differences(stored: Any, expected: Any) -> list[str]:
    return [
        f"{json_path} is {format_value(old)} but should be {format_value(new)}"
        for json_path, old, new in find_differences(stored, expected)
    ]


def are_equal(old: Any, new: Any) -> bool:
    return not any(find_differences(old, new))


def format_value(value: Any) -> str:
    text = "unset" if value is None else msgspec.json.encode(value).decode()
    return text if len(text) <= MAX_VALUE_LENGTH else text[: MAX_VALUE_LENGTH - 3] + "..."
