"""Write rows as a table, as JSON, or as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TextIO

import msgspec

from zoobench_duck.errors import InputError
from zoobench_duck.output import terminal


def write_rows(stream: TextIO, output_format: str, column_names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if output_format == "csv":
        write_csv(stream, chain([column_names], rows))
    elif output_format == "json":
        stream.write(_format_json(column_names, rows) + "\n")
    else:
        stream.write(terminal.format_table(column_names, rows) + "\n")


def _format_json(column_names: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    if duplicates := [name for name in column_names if column_names.count(name) > 1]:
        raise InputError(
            f'two columns are named "{duplicates[0]}", and JSON keys must be unique. Rename one with `as`.'
        )
    objects = [dict(zip(column_names, row, strict=True)) for row in rows]
    encoded = msgspec.json.Encoder(decimal_format="number").encode(objects)
    return msgspec.json.format(encoded, indent=2).decode()


def escape_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would evaluate it. The macro normalize_cell() removes it."""
    if cell.lstrip().startswith(("=", "+", "-", "@")) and not terminal.NUMBER_PATTERN.fullmatch(cell):
        return "'" + cell.lstrip()
    return cell


def write_csv(stream: TextIO, rows: Iterable[Iterable[Any]], delimiter: str = ",", line_terminator: str = "\n") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator=line_terminator)
    for row in rows:
        writer.writerow([escape_formula(cell) if isinstance(cell, str) else cell for cell in row])


def encode_csv(rows: Iterable[Iterable[Any]], delimiter: str = ",", line_terminator: str = "\n") -> bytes:
    stream = io.StringIO(newline="")
    write_csv(stream, rows, delimiter, line_terminator)
    return stream.getvalue().encode()
