"""Read the visible sheets of an .xlsx workbook as rows of text."""

import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile
lazy from xml.etree import ElementTree

lazy from openpyxl import load_workbook

from zoobench_duck.errors import InputError
from zoobench_duck.readers import streams

MAX_SHEET_ROW_COUNT = 1_048_576
"""The row limit of a sheet. A spreadsheet program truncates a longer table when it opens it."""
MAX_CELL_COUNT = 100_000_000
MAX_DECOMPRESSED_BYTES = 1_000_000_000
MAX_COMPRESSION_RATIO = 100
MIN_DECOMPRESSION_LIMIT_BYTES = 20_000_000
"""MAX_COMPRESSION_RATIO does not apply below this decompressed size."""
UNCALCULATED_FORMULA = "\0formula"
"""The sentinel for a formula with no cached value. No cell's text can contain a NUL byte."""
FORMULA_TAG_PATTERN = re.compile(rb"<(?:\w+:)?f[ >/]")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm") and streams.detect_compression(path) == "zip"


def read_first_rows(path: Path, row_count: int) -> dict[str, list[list[str]]]:
    """Return the first `row_count` rows of each visible sheet, by the sheet's name."""
    with _open_workbook(path) as workbook:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        if not sheets:
            raise LookupError
        return {
            sheet.title: [
                [_format_cell(cell.value) for cell in row] for row in islice(_iterate_cells(sheet), row_count)
            ]
            for sheet in sheets
        }


def read_rows(path: Path, sheet_name: str) -> Iterator[list[str]]:
    cell_count = 0
    for row_number, row in enumerate(_read_values(path, sheet_name), 1):
        cell_count += len(row)
        if row_number > MAX_SHEET_ROW_COUNT or cell_count > MAX_CELL_COUNT:
            raise InputError(
                f'{path}: the sheet "{sheet_name}" is over the limit of {MAX_SHEET_ROW_COUNT:,} rows or'
                f' {MAX_CELL_COUNT:,} cells. Save its data as "CSV UTF-8".'
            )
        if row_number == MAX_SHEET_ROW_COUNT and any(row):
            raise InputError(
                f'{path}: the sheet "{sheet_name}" is filled to its last row, {row_number:,}, so later rows were'
                " probably truncated. Use the original file, which no spreadsheet has saved."
            )
        yield row


def find_sheet_member(archive: ZipFile, sheet_name: str) -> str:
    """Return the name of the archive member that holds this sheet."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[sheet_name]
    relationship_id = next(value for name, value in attributes.items() if name.endswith("}id"))
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {relationship.get("Id"): relationship.attrib["Target"] for relationship in relationships}[relationship_id]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _read_values(path: Path, sheet_name: str) -> Iterator[list[str]]:
    with _open_workbook(path) as workbook, ZipFile(path) as archive:
        value_rows = _iterate_cells(workbook[sheet_name])
        if not FORMULA_TAG_PATTERN.search(archive.read(find_sheet_member(archive, sheet_name))):
            yield from ([_format_cell(cell.value) for cell in row] for row in value_rows)
            return
        # XlsxWriter, which pandas uses, stores 0 for every formula and requests a recalculation.
        has_placeholders = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
        with _open_workbook(path, data_only=False) as formula_workbook:
            for values, formulas in zip(value_rows, _iterate_cells(formula_workbook[sheet_name]), strict=True):
                yield [
                    UNCALCULATED_FORMULA
                    if formula.data_type == "f" and _is_uncalculated(cell, has_placeholders)
                    else _format_cell(cell.value)
                    for cell, formula in zip(values, formulas, strict=True)
                ]


def _is_uncalculated(cell: Any, has_placeholders: bool) -> bool:
    """Return whether the formula `cell` has no cached value. If `has_placeholders`, 0 counts as no value.

    A formula that evaluated to an empty string also has the value None, but has the type "str".
    """
    if cell.value is None:
        return bool(cell.data_type != "str")
    return has_placeholders and cell.value == 0


def _format_cell(value: object) -> str:
    return "" if value is None else str(value)


def _iterate_cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # the declared dimensions can be wrong
    rows: Iterator[tuple[Any, ...]] = sheet.iter_rows()
    return rows


@contextmanager
def _open_workbook(path: Path, data_only: bool = True) -> Iterator[Any]:
    # openpyxl warns about each unsupported part, also while it reads rows.
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    with streams.convert_decompression_errors(path), path.open("rb") as file:
        sizes = {member.filename: member.file_size for member in ZipFile(file).infolist()}
        if "[Content_Types].xml" not in sizes or "xl/workbook.xml" not in sizes:
            raise InputError(f'{path}: this is not a workbook. Save it as "Excel Workbook (.xlsx)" or as "CSV UTF-8".')
        max_bytes = min(
            MAX_DECOMPRESSED_BYTES, max(MIN_DECOMPRESSION_LIMIT_BYTES, MAX_COMPRESSION_RATIO * path.stat().st_size)
        )
        if sum(sizes.values()) > max_bytes:
            raise InputError(f'{path} decompresses to over its limit of {max_bytes:,} bytes. Save it as "CSV UTF-8".')
        try:
            yield load_workbook(file, read_only=True, data_only=data_only)
        except LookupError, TypeError, ValueError, AttributeError:  # raised by openpyxl for unrecognized parts
            raise InputError(
                f"{path}: no sheet of this workbook can be read. It may be a Strict Open XML Spreadsheet."
                ' Save it as "Excel Workbook (.xlsx)" or as "CSV UTF-8".'
            ) from None
