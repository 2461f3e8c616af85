"""Lay out text for the terminal."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.output import descriptions, formatting
from zoobench_duck.output.formatting import sanitize_line

MAX_LINE_CHARACTERS = 100
NUMBER_PATTERN = re.compile(r"[-+]?[\d,]*\.?\d+(e[-+]?\d+)?%?")


def format_table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [[_format_cell(value) for value in row] for row in (header, *rows)]
    columns = [_align_column(column) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _format_cell(value: Any) -> str:
    return "" if value is None else sanitize_line(value)


def is_numeric_column(cells: Iterable[str]) -> bool:
    return all(NUMBER_PATTERN.fullmatch(cell) for cell in cells if cell)


def _align_column(column: Sequence[str]) -> list[str]:
    width = max(map(len, column))
    if is_numeric_column(column[1:]):
        return [cell.rjust(width) for cell in column]
    return [cell.ljust(width) for cell in column]


def wrap_paragraphs(*texts: str) -> str:
    return "\n".join(textwrap.fill(sanitize_line(text), MAX_LINE_CHARACTERS, subsequent_indent="  ") for text in texts)


def join_sections(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def format_heading(campaign: Campaign) -> str:
    return wrap_paragraphs(*descriptions.build_heading(campaign))


def format_script_heading(campaign: Campaign, table_name: str, empty_table_causes: dict[str, str]) -> str:
    lines = [f"{sanitize_line(campaign.title)}: the table {table_name} ({descriptions.describe_method(campaign)})."]
    if campaign.settings.synthetic:
        lines.append(formatting.SYNTHETIC_NOTICE)
    lines += descriptions.describe_empty_tables(empty_table_causes, [table_name])
    lines.append("Run it in DuckDB 2.0 or later: duckdb -bail -f this-file.sql")
    lines.append("The inputs passed sql/checks/ when this was printed. It does not check them again.")
    return "\n".join(f"-- {line}" for line in lines)
