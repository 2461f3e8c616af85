"""Prepare an input file for DuckDB, and count its rows independently of DuckDB.

DuckDB's parallel reader drops the rest of a file, with no error, when a chunk starts with a malformed row. So its
result is accepted only if its row count equals the one computed here.
"""

import csv
import re
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from zoobench_duck.config.settings import normalize_column_name
from zoobench_duck.errors import InputError
from zoobench_duck.readers import parquet, streams, workbooks
from zoobench_duck.readers.input_file import InputFile

DEFAULT_ROW_BYTES = 4_000_000
"""The default maximum row size. DuckDB sizes its buffers and chunks from that maximum."""


@dataclass(frozen=True)
class Source:
    file: InputFile
    variable_name: str
    """The SQL variable that holds `pattern`."""
    path: Path
    """The path that DuckDB reads: the input file, or a copy in the temporary directory."""
    format: Literal["csv", "parquet", "jsonl"]
    row_count: int | None
    """The row count. For an unmodified CSV file, the line count below the header, or None if line endings are mixed."""
    is_rewritten: bool = False
    is_parallel: bool = True
    max_row_bytes: int = DEFAULT_ROW_BYTES
    compression: Literal["none", "gzip"] = "none"

    @property
    def pattern(self) -> str:
        return streams.escape_glob(self.path)

    @property
    def buffer_bytes(self) -> int:
        """The CSV buffer size in bytes. Each DuckDB thread takes a quarter of a buffer, and small chunks are slower."""
        return max(8 * DEFAULT_ROW_BYTES, 2 * self.max_row_bytes)

    @property
    def columns(self) -> Mapping[str, tuple[str, ...]]:
        """The SQL column names of each role."""
        if self.format == "jsonl":
            return self.file.columns
        return {role: tuple(map(self._get_sql_name, names)) for role, names in self.file.columns.items()}

    @property
    def delimiter(self) -> str:
        return self.file.delimiter

    @property
    def column_names(self) -> list[str]:
        """The SQL name of each column of a CSV file."""
        used_columns = self.file.used_columns
        if self.is_rewritten:
            return list(map(self._get_sql_name, used_columns))
        return [
            self._get_sql_name(name) if name in used_columns else f"unused_{column_number}"
            for column_number, name in enumerate(self.file.header, 1)
        ]

    def _get_sql_name(self, name: str) -> str:
        """Return the SQL name of the column `name`. SQL is case-insensitive, so ID and id need distinct names."""
        index = self.file.header.index(name)
        if self.format == "parquet":
            return self.file.sql_names[index]
        has_case_variant = any(column != name and column.lower() == name.lower() for column in self.file.used_columns)
        return f"{name} ({index + 1})" if has_case_variant else name


def prepare_source(file: InputFile, temporary_path: Path, max_row_count: int = streams.MAX_ROW_COUNT) -> Source:
    """Validate `file` and count its rows. Raise InputError if there are more than `max_row_count`.

    A copy, if one is needed, is written to `temporary_path`, whose name is also that of the SQL variable.
    """
    if file.format == "parquet":
        row_count = parquet.read_row_count(file.path)
        streams.require_row_count(file.path, row_count, max_row_count)
        return Source(file, temporary_path.name, file.path, "parquet", row_count)
    if file.format == "workbook":
        return rewrite_as_strict_csv(file, temporary_path)
    is_compressed = streams.detect_compression(file.path) != "none"
    line_counter = _LineCounter()
    with ExitStack() as stack:
        output_file = stack.enter_context(temporary_path.open("wb")) if is_compressed else None
        for block in streams.read_blocks(file.path):
            line_counter.add(block)
            streams.require_row_count(file.path, line_counter.line_count, max_row_count)
            if output_file:
                output_file.write(block)
    if line_counter.unterminated_line:
        _require_complete_last_line(file, line_counter.unterminated_line)
    if file.title_row_count:
        return rewrite_as_strict_csv(file, temporary_path)
    path = temporary_path if is_compressed else file.path
    return Source(
        file,
        temporary_path.name,
        path,
        "csv",
        line_counter.data_line_count,
        max_row_bytes=choose_max_row_bytes(line_counter.max_block_bytes),
    )


def has_row_count(source: Source, row_count: int) -> bool:
    """Return whether `source` has exactly `row_count` data rows."""
    if row_count == source.row_count:
        return True
    if source.format != "csv" or source.is_rewritten:
        return False
    # An empty line is not a row, and a quoted cell can span lines. An exact count requires parsing, which is slower.
    return row_count == sum(1 for _, row in source.file.read_data_rows() if row)


def require_not_truncated_by_spreadsheet(source: Source, row_count: int) -> None:
    """Raise InputError if a CSV file of `row_count` data rows is exactly at a spreadsheet's row limit."""
    file = source.file
    if file.format == "csv" and file.title_row_count + 1 + row_count == workbooks.MAX_SHEET_ROW_COUNT:
        raise InputError(
            f"{file.path} has exactly {workbooks.MAX_SHEET_ROW_COUNT:,} rows, the limit at which a spreadsheet"
            " truncates a longer table. Use the original file or, if no row is missing, save it as Parquet."
        )


def rewrite_as_strict_csv(file: InputFile, temporary_path: Path) -> Source:
    """Write the used columns to `temporary_path` as strict CSV, without title rows or empty rows.

    Raise InputError at the first malformed row.
    """
    indexes = [file.header.index(name) for name in file.used_columns]
    metadata_indexes = [file.header.index(name) for name in file.columns.get("vote_metadata", ())]
    column_count = len(file.header)
    row_count = 0
    with temporary_path.open("w", encoding="utf-8", newline="") as output_file:
        writer = csv.writer(output_file, delimiter=file.delimiter)
        writer.writerow(file.used_columns)
        for line_number, row in file.read_data_rows(strict=True):
            if len(row) != column_count:
                if _is_blank(row):
                    continue
                # A manually edited table may omit trailing empty cells. A Zooniverse export never does.
                if not _is_blank(row[column_count:]) or (file.is_export and len(row) < column_count):
                    raise file.build_damage_error(
                        f"it has {len(row)} cells, and the header has {column_count}", line_number
                    )
                row += [""] * (column_count - len(row))
            for index in metadata_indexes:  # only an ASCII flag is read there, so other bytes need not be UTF-8
                row[index] = row[index].encode(errors="replace").decode()
            cells = [row[index] for index in indexes]
            if file.format == "workbook" and workbooks.UNCALCULATED_FORMULA in cells:
                raise InputError(
                    f"{file.path}, line {line_number}: a formula has no stored value, since a script wrote it. Open the"
                    " workbook in a spreadsheet program and save it there."
                )
            try:
                writer.writerow(cells)
            except UnicodeEncodeError:
                raise InputError(
                    f'{file.path}, line {line_number}: this is not UTF-8 text. Save it as "CSV UTF-8".'
                ) from None
            row_count += 1
    max_row_bytes = choose_max_row_bytes(temporary_path.stat().st_size)
    # A single-threaded read cannot start a chunk inside a multiline cell.
    return Source(
        file,
        temporary_path.name,
        temporary_path,
        "csv",
        row_count,
        is_rewritten=True,
        is_parallel=False,
        max_row_bytes=max_row_bytes,
    )


def choose_max_row_bytes(upper_bound_bytes: int) -> int:
    return DEFAULT_ROW_BYTES if upper_bound_bytes <= DEFAULT_ROW_BYTES // 2 else streams.MAX_ROW_BYTES


class _LineCounter:
    def __init__(self) -> None:
        self.max_block_bytes = 0
        self._lf_count = 0
        self._cr_count = 0
        self._crlf_count = 0
        self._last_block = b""

    def add(self, block: bytes) -> None:
        self._lf_count += _count_byte(block, b"\n")
        if b"\r" in block:
            self._cr_count += _count_byte(block, b"\r")
            self._crlf_count += block.count(b"\r\n")
        self.max_block_bytes = max(self.max_block_bytes, len(block))
        self._last_block = block

    @property
    def line_count(self) -> int:
        return max(self._lf_count, self._cr_count)

    @property
    def unterminated_line(self) -> bytes:
        """The bytes after the last line terminator."""
        terminator_index = max(self._last_block.rfind(b"\n"), self._last_block.rfind(b"\r"))
        return self._last_block[terminator_index + 1 :]

    @property
    def data_line_count(self) -> int | None:
        """The line count below the header, excluding trailing empty lines, or None if it cannot be determined."""
        if self._cr_count and not self._cr_count == self._crlf_count == self._lf_count:
            return None
        text = self._last_block.rstrip(b"\r\n")
        if not text:
            return None
        return self._lf_count - self._last_block.count(b"\n", len(text))


def _count_byte(block: bytes, byte: bytes) -> int:
    """Count the occurrences of `byte` in `block`. For a rare byte, this is several times as fast as bytes.count."""
    return len(block) - len(block.replace(byte, b""))


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def _require_complete_last_line(file: InputFile, line: bytes) -> None:
    """Raise InputError if the unterminated last `line` looks truncated: subject 5012 could then be read as 50."""
    row = next(csv.reader([line.decode(errors="replace")], delimiter=file.delimiter), [])
    if _is_blank(row) or line.endswith(b'"') or tuple(row) == file.header:
        return
    is_complete = len(row) >= len(file.header)
    if is_complete and file.is_export and file.header[-1] in file.used_columns:
        cells = dict(zip(map(normalize_column_name, file.header), row, strict=False))
        ids_in_subject_data = re.findall(r'"(\d+)": ?\{', cells.get("subject_data", ""))
        is_complete = set(ids_in_subject_data) == set(row[-1].removesuffix(".0").split(";"))
    if not is_complete:
        raise InputError(
            f"{file.path}, last line: the file seems truncated in the middle of a row. Download or save"
            " it again or, if the row is complete, add a line break after it."
        )
