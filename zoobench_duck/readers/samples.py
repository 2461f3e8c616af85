"""Read the first cells of columns that no role uses. They only inform a question or a suggestion, never a score."""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from zoobench_duck.readers import parquet
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.sources import Source

MAX_CELL_CHARACTERS = 200
MAX_SAMPLED_COLUMNS = 50

type Sample = dict[str, list[str]]
"""The cells of each column, by its name."""


def sample_table(file: InputFile, names: Collection[str], row_count: int) -> Sample:
    """Return the first `row_count` cells of the columns in `names`."""
    indexes = [index for index, name in enumerate(file.header) if name in names][:MAX_SAMPLED_COLUMNS]
    if not indexes:
        return {}
    rows: Iterable[Sequence[object]]
    if file.format == "parquet":
        rows = parquet.read_first_rows(file.path, indexes, row_count)
    else:
        first_rows = islice(file.read_data_rows(), row_count)
        rows = ([row[index] if index < len(row) else "" for index in indexes] for _, row in first_rows)
    return _collect_columns([file.header[index] for index in indexes], rows)


def sample_json_lines(source: Source, names: Sequence[str], row_count: int) -> Sample:
    """As `sample_table`, for the JSON Lines that json_rows.py wrote."""
    names = names[:MAX_SAMPLED_COLUMNS]
    with source.path.open("rb") as stream:
        records = map(json.loads, islice(stream, row_count))
        return _collect_columns(names, ([record.get(name) for name in names] for record in records))


def _collect_columns(names: Sequence[str], rows: Iterable[Sequence[object]]) -> Sample:
    columns = zip(*(map(_shorten_cell, row) for row in rows), strict=True)
    return {_shorten_cell(name): list(cells) for name, cells in zip(names, columns, strict=False)}


def _shorten_cell(cell: object) -> str:
    """Keep both ends of a long cell. An unused column may hold bytes that are not UTF-8, which become "?"."""
    text = "" if cell is None else str(cell)
    if len(text) > MAX_CELL_CHARACTERS:
        text = f"{text[: MAX_CELL_CHARACTERS // 2]} {text[-MAX_CELL_CHARACTERS // 2 :]}"
    return text.encode(errors="replace").decode()
