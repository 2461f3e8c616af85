"""The expert's review sheet. Rows are only appended, so that nothing typed into it is lost."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from zoobench_duck.commands.prepare.workbook_rows import append_workbook_rows
from zoobench_duck.config.settings import normalize_column_name
from zoobench_duck.errors import InputError
from zoobench_duck.output.rows import encode_csv, escape_formula
from zoobench_duck.readers import streams
from zoobench_duck.readers.headers import assign_roles, read_header
from zoobench_duck.readers.input_file import InputFile

ROLES = {"subject": "subject_id", "decision": "decision", "target": "target", "reason": "reason"}


def open_sheet(path: Path) -> InputFile | None:
    """Of a workbook, only the first sheet with the columns counts. A subject decided elsewhere still awaits review."""
    if not path.exists():
        return None
    required = ["subject_id", "decision"]
    return assign_roles(replace(read_header(path, required), ambiguous_sheets=()), ROLES, required)


def extend_sheet(
    path: Path, sheet: InputFile | None, subjects: list[dict[str, Any]], is_blind: bool, is_synthetic: bool
) -> bytes:
    """Return the file at `path` with a row added for each of `subjects`. `sheet` is None if the file is new."""
    if not subjects:
        return b""
    unblinded_columns = [] if is_blind else ["stratum", "votes"]
    image_count = max(len(subject["images"]) for subject in subjects)
    image_columns = ["image", *(f"image_{number}" for number in range(2, image_count + 1))]
    rows = []
    if sheet:
        header = list(sheet.header)
        image_columns = [name for name in image_columns if sheet.has_columns(name)]
    else:
        header = ["subject_id", *image_columns, *unblinded_columns, "decision", "target", "reason"]
        if is_synthetic:
            header.append("data")
        rows.append(header)
    for subject in subjects:
        cells = {name: subject[name] for name in ("subject_id", *unblinded_columns)} | _distribute_images(
            subject["images"], image_columns
        )
        if is_synthetic:
            cells["data"] = "synthetic"
        rows.append([cells.get(normalize_column_name(name)) or "" for name in header])
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return append_workbook_rows(path, sheet, [[escape_formula(cell) for cell in row] for row in rows])
    return _append_csv_rows(path, sheet.delimiter, rows) if sheet else encode_csv(rows)


def _distribute_images(images: list[str], columns: list[str]) -> dict[str, str]:
    """Put one image in each of `columns`, so that each can be clicked. The last column takes any that remain."""
    single_image_count = len(columns) - 1
    return dict(zip(columns, [*images[:single_image_count], " ".join(images[single_image_count:])], strict=False))


def _append_csv_rows(path: Path, delimiter: str, rows: list[list[str]]) -> bytes:
    if streams.detect_compression(path) != "none":
        raise InputError(
            f"{path}: rows cannot be appended to a compressed or Parquet file. Save the sheet as CSV or .xlsx."
        )
    content = path.read_bytes()
    line_terminator = next((terminator for terminator in (b"\r\n", b"\r") if terminator in content), b"\n")
    if not content.endswith((b"\n", b"\r")):
        content += line_terminator
    return content + encode_csv(rows, delimiter, line_terminator.decode())
