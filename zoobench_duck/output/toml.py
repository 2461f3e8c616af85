"""Format a campaign.toml, with comments."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from zoobench_duck.output.formatting import sanitize_line

SECTIONS = ("votes", "targets", "imitates", "scorer", "labels", "prompt", "selection", "downloads")
SECTIONS_OMITTED_IF_EMPTY = ("scorer", "prompt")


def format_setting(key: str, value: Any) -> str:
    if isinstance(value, dict):
        inline_table = tomlkit.inline_table()
        inline_table.update(value)
        value = inline_table
    return f"{tomlkit.key(key).as_string()} = {tomlkit.item(value).as_string()}"


def wrap_comment(text: str) -> list[str]:
    return textwrap.wrap(sanitize_line(text), 98)


def format_toml(settings: Mapping[str, Any], comments: Mapping[str, Sequence[str]]) -> str:
    """Format `settings`. `comments` is keyed by section and follows its settings; the key "" starts the file."""
    top_level_settings = {key: value for key, value in settings.items() if key not in (*SECTIONS, "runs")}
    blocks = [_format_comments(comments.get("", ())) + _format_settings(top_level_settings)]
    for name in SECTIONS:
        is_written = name in settings and (settings[name] or name not in SECTIONS_OMITTED_IF_EMPTY)
        lines = [f"[{name}]", *_format_settings(settings[name])] if is_written else []
        blocks.append(lines + _format_comments(comments.get(name, ())))
    for run in settings.get("runs", []):
        blocks.append(["[[runs]]", *_format_settings(run)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _format_settings(values: Mapping[str, Any]) -> list[str]:
    return [format_setting(key, value) for key, value in values.items() if key != "columns" or value != {}]


def _format_comments(comments: Sequence[str]) -> list[str]:
    return [f"# {sanitize_line(comment)}".rstrip() for comment in comments]
