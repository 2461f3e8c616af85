"""Find a table's header, and map its columns to roles."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from zoobench_duck.config.settings import normalize_column_name, to_list
from zoobench_duck.errors import InputError, suggest_name
from zoobench_duck.readers import parquet, streams, workbooks
from zoobench_duck.readers.diagnosis import diagnose_missing_columns
from zoobench_duck.readers.input_file import InputFile, Sheet

ColumnRoles = Mapping[str, str | list[str]]
"""For each role that the SQL reads, the column or columns that the campaign names for it."""
HEADER_SEARCH_ROW_COUNT = 50


def open_table(
    path: Path,
    roles: ColumnRoles,
    required: Sequence[str],
    is_export: bool = False,
    holds_votes: bool = False,
    sheet_names: Sequence[str] = (),
    explicit_names: Sequence[str] = (),
) -> InputFile:
    """Open the table at `path`. Raise InputError if it lacks a column in `required`.

    The other roles are assigned only if their columns exist.
    """
    return assign_roles(
        read_header(path, required, is_export, sheet_names), roles, required, holds_votes, explicit_names
    )


def read_header(
    path: Path, expected: Sequence[str], is_export: bool = False, sheet_names: Sequence[str] = ()
) -> InputFile:
    """Detect the format, the delimiter and the header: the first row with the most `expected` columns."""
    if workbooks.is_workbook(path):
        return _select_sheets(InputFile(path, "workbook", is_export), expected, sheet_names)
    if sheet_names:
        raise InputError(f"{path} is not an .xlsx workbook, so it has no sheets. Remove the setting sheets.")
    if streams.detect_compression(path) == "parquet":
        header, sql_names = parquet.read_column_names(path)
        return InputFile(path, "parquet", is_export, header=header, sql_names=sql_names)
    candidates = []
    for delimiter in ",;\t":
        file = InputFile(path, "csv", is_export, delimiter)
        file = _find_header(file, (row for _, row in file.read_rows()), expected)
        if file.has_columns(*expected) and not file.title_row_count and len(file.header) > 1:
            return file
        candidates.append(file)
    return max(
        candidates,
        key=lambda candidate: (
            _count_matching_columns(candidate.header, expected),
            -candidate.title_row_count,
            len(candidate.header),
        ),
    )


def assign_roles(
    file: InputFile,
    roles: ColumnRoles,
    required: Sequence[str],
    holds_votes: bool = False,
    explicit_names: Sequence[str] = (),
) -> InputFile:
    """Return `file` with its columns mapped to `roles`. Raise InputError if it lacks a column in `required`.

    `explicit_names` are the column names that the user set, as opposed to the defaults.
    """
    if missing := [name for name in required if not file.has_columns(name)]:
        has_any_required = len(missing) < len(required)
        raise diagnose_missing_columns(file, missing, has_any_required, holds_votes)
    if len(file.header) > streams.MAX_COLUMN_COUNT:
        raise InputError(
            f"{file.path} has {len(file.header):,} columns, over the limit of {streams.MAX_COLUMN_COUNT:,}."
            " Remove the unused columns."
        )
    if file.ambiguous_sheets:
        sheets = json.dumps([file.sheets[0].name, *file.ambiguous_sheets], ensure_ascii=False)
        raise InputError(
            f"{file.path}: several sheets have the columns {', '.join(required)}. Where campaign.toml names this file,"
            f" set sheets = {sheets} to read them all, or list only those to read (init takes --sheet)."
            " Or hide the other sheets."
        )
    columns = {}
    for role, role_columns in roles.items():
        names = [name for name in to_list(role_columns) if name]
        if names and file.has_columns(*names):
            columns[role] = tuple(match_column(file, name, name in explicit_names) for name in names)
    return replace(file, columns=columns)


def _select_sheets(file: InputFile, expected: Sequence[str], sheet_names: Sequence[str]) -> InputFile:
    """Select the sheets in `sheet_names` or, by default, the first visible one that has the `expected` columns."""
    first_rows = workbooks.read_first_rows(file.path, HEADER_SEARCH_ROW_COUNT + 1)
    tables = {name: _find_header(file, rows, expected) for name, rows in first_rows.items()}
    for name in sheet_names:
        if name not in tables:
            raise InputError(f'{file.path} has no visible sheet "{name}".{suggest_name(name, list(tables))}')
    matching_sheets = [name for name, table in tables.items() if table.has_columns(*expected)]
    selected_names = list(dict.fromkeys(sheet_names)) or (matching_sheets or list(tables))[:1]
    first_table = tables[selected_names[0]]
    ambiguous_sheets = []
    for name in [] if sheet_names else matching_sheets[1:]:
        has_data = any(map(any, first_rows[name][tables[name].title_row_count + 1 :]))
        # One shared column, such as subject_id, does not make a sheet the same table.
        if has_data and (len(expected) > 1 or tables[name].has_columns(*filter(None, first_table.header))):
            ambiguous_sheets.append(name)
    sheets = tuple(Sheet(name, tables[name].title_row_count, tables[name].header) for name in selected_names)
    return replace(first_table, sheets=sheets, ambiguous_sheets=tuple(ambiguous_sheets))


def _find_header(file: InputFile, rows: Iterable[list[str]], expected: Sequence[str]) -> InputFile:
    expected_count = _count_matching_columns(expected, expected)
    best_candidate, best_match_count = file, -1
    for row_index, row in enumerate(islice(rows, HEADER_SEARCH_ROW_COUNT)):
        match_count = _count_matching_columns(row, expected)
        if match_count > best_match_count:
            best_candidate = replace(file, title_row_count=row_index, header=tuple(cell.strip() for cell in row))
            best_match_count = match_count
        if match_count == expected_count:
            break
    return best_candidate


def _count_matching_columns(row: Sequence[str], expected: Sequence[str]) -> int:
    return len({normalize_column_name(name) for name in expected} & {normalize_column_name(cell) for cell in row})


def match_column(file: InputFile, name: str, is_explicit: bool) -> str:
    """Return the header cell that matches `name`.

    If several match, such as Label and label, raise InputError unless `is_explicit` and exactly one equals `name`.
    """
    matches = [cell for cell in file.header if normalize_column_name(cell) == normalize_column_name(name)]
    if is_explicit and matches.count(name) == 1:
        return name
    if len(matches) > 1:
        remedy = "Rename or delete one"
        if len(set(matches)) == len(matches):
            remedy += f", or name it exactly under columns: {' or '.join(map(json.dumps, matches))}"
        raise InputError(f'{file.path}: two columns are named "{name}". {remedy}.')
    return matches[0]
