"""An input file's format, header and column roles, and iterators over its rows."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from zoobench_duck.config.settings import normalize_column_name
from zoobench_duck.errors import InputError
from zoobench_duck.readers import streams, workbooks

csv.field_size_limit(streams.MAX_ROW_BYTES)


type LineNumber = int | str
"""A string that includes the sheet name if several sheets of a workbook are read."""


@dataclass(frozen=True)
class Sheet:
    name: str
    title_row_count: int
    header: tuple[str, ...]


@dataclass(frozen=True)
class InputFile:
    path: Path
    format: Literal["csv", "workbook", "parquet", "json"]
    is_export: bool = False
    delimiter: str = ","
    title_row_count: int = 0
    header: tuple[str, ...] = ()
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each assigned role, its column names as they appear in the header, or its JSON paths."""
    sql_names: tuple[str, ...] = ()
    """DuckDB's name for each column of a Parquet file."""
    sheets: tuple[Sheet, ...] = ()
    """The sheets of a workbook that are read. `header` is that of the first sheet."""
    ambiguous_sheets: tuple[str, ...] = ()
    """Other sheets with the same columns, if the setting `sheets` is unset."""

    @property
    def used_columns(self) -> list[str]:
        """The columns that are assigned to a role, in header order."""
        used_names = {name for names in self.columns.values() for name in names}
        return [name for name in self.header if name in used_names]

    def has_columns(self, *names: str) -> bool:
        return {normalize_column_name(name) for name in names} <= {normalize_column_name(name) for name in self.header}

    def read_rows(self, strict: bool = False) -> Iterator[tuple[LineNumber, list[str]]]:
        """Yield (line number, cells) for every row. If `strict`, reject an unpaired quote below the title rows."""
        if self.format == "workbook":
            yield from self._read_workbook_rows()
            return
        with streams.open_decompressed(self.path) as stream:
            # Bytes that are not UTF-8 pass through: they matter only in the columns that are used.
            text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
            lines = iter(lambda: text.readline(streams.MAX_ROW_BYTES + 1), "")
            title_reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
            table_reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)
            line_number = 1
            try:
                for row in islice(title_reader, self.title_row_count):
                    yield line_number, row
                    line_number = title_reader.line_num + 1
                for row in table_reader:
                    yield line_number, row
                    line_number = title_reader.line_num + table_reader.line_num + 1
            except csv.Error as error:
                cause = "a row is over 64 MB" if "limit" in str(error) else "a quote is unpaired"
                raise self.build_damage_error(cause, line_number) from None

    def read_data_rows(self, strict: bool = False) -> Iterator[tuple[LineNumber, list[str]]]:
        """Yield (line number, cells) for each row below the header."""
        return islice(self.read_rows(strict), self.title_row_count + 1, None)

    def build_damage_error(self, cause: str, line_number: LineNumber | None = None) -> InputError:
        location = f"{self.path}, line {line_number}" if line_number else self.path
        remedy = "Download the export again" if self.is_export else "Correct the row, or save the file again"
        return InputError(f"{location}: {cause}, so the file is truncated or damaged. {remedy}.")

    def _read_workbook_rows(self) -> Iterator[tuple[LineNumber, list[str]]]:
        """Yield all rows of the first sheet, then the other sheets' data rows in the first sheet's column order."""
        for sheet in self.sheets:
            rows: Iterator[tuple[int, list[str]]] = enumerate(workbooks.read_rows(self.path, sheet.name), 1)
            if sheet != self.sheets[0]:
                rows = self._align_columns(sheet, islice(rows, sheet.title_row_count + 1, None))
            for row_number, row in rows:
                yield (f'{row_number} of the sheet "{sheet.name}"' if len(self.sheets) > 1 else row_number), row

    def _align_columns(self, sheet: Sheet, rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
        indexes = {}
        for name in self.used_columns:
            matches = [
                index
                for index, cell in enumerate(sheet.header)
                if normalize_column_name(cell) == normalize_column_name(name)
            ]
            if len(matches) != 1:
                raise InputError(
                    f'{self.path}: the sheet "{sheet.name}" has {len(matches)} columns named "{name}".'
                    " It must have exactly one."
                )
            indexes[name] = matches[0]
        for row_number, row in rows:
            cells = {name: row[index] for name, index in indexes.items() if index < len(row)}
            yield row_number, [cells.get(name, "") for name in self.header]
