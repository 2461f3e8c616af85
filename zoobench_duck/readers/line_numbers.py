"""Find the line numbers that a check's message refers to."""

import re

from zoobench_duck.readers import streams
from zoobench_duck.readers.input_file import InputFile, LineNumber

MAX_SEARCH_BYTES = 50_000_000


def find_line_numbers(file: InputFile, cell: str) -> list[LineNumber]:
    """Return the numbers of the first one or two lines that contain `cell`, an id or a label.

    The result is empty for Parquet and JSON. The search of a plain table stops after MAX_SEARCH_BYTES.
    """
    if file.format == "csv" and file.is_export:
        return _search_export(file, cell)
    if file.format in ("csv", "workbook"):
        return _search_table(file, cell)
    return []


def _search_export(file: InputFile, cell: str) -> list[LineNumber]:
    cell_bytes = cell.encode()
    cell_pattern = re.compile(rb'(?:^|,)"?' + re.escape(cell_bytes) + rb'"?(?:,|\r?$)', re.M)
    first_line_number = 1
    for block in streams.read_blocks(file.path):
        data_offset = block.find(b"\n") + 1 if first_line_number == 1 else 0
        if cell_bytes in block and (match := cell_pattern.search(block, data_offset)):
            return [first_line_number + block.count(b"\n", 0, match.end())]
        first_line_number += block.count(b"\n")
    return []


def _search_table(file: InputFile, cell: str) -> list[LineNumber]:
    parts = set(cell.strip().split("|"))  # a composite subject id has one part per column
    indexes = [file.header.index(name) for name in file.used_columns]
    line_numbers: list[LineNumber] = []
    byte_count = 0
    for line_number, row in file.read_data_rows():
        cells = {row[index].strip() for index in indexes if index < len(row)}
        if parts <= cells | {value.removesuffix(".0") for value in cells}:
            line_numbers.append(line_number)
        byte_count += len(row) + sum(map(len, row))
        if len(line_numbers) == 2 or byte_count > MAX_SEARCH_BYTES:
            break
    return line_numbers
