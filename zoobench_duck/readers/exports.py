"""Open a Zooniverse classification export."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from zoobench_duck.readers.headers import open_table
from zoobench_duck.readers.input_file import InputFile

REQUIRED_COLUMNS = ["classification_id", "user_name", "workflow_id", "gold_standard", "annotations", "subject_ids"]
SAMPLE_ROW_COUNT = 1000
COLUMN_ROLES = {
    "subject": "subject_ids",
    "id": "classification_id",
    "login": "user_name",
    "workflow": "workflow_id",
    "workflow_version": "workflow_version",
    "created_at": "created_at",
    "gold_standard": "gold_standard",
    "vote_metadata": "metadata",
    "annotations": "annotations",
}


def open_export(path: Path, extra_columns: Sequence[str], sheet_names: Sequence[str]) -> InputFile:
    """Open the export at `path`, with `extra_columns` required in addition to REQUIRED_COLUMNS."""
    return open_table(path, COLUMN_ROLES, [*REQUIRED_COLUMNS, *extra_columns], is_export=True, sheet_names=sheet_names)


def is_resaved(file: InputFile) -> bool:
    """Return whether the export was rewritten by R or pandas, which add row numbers and reformat cells."""
    if not file.header[0]:
        return True
    if file.format == "parquet":
        return False
    indexes = [index for index, name in enumerate(file.header) if name in ("user_id", "gold_standard")]
    for _, row in islice(file.read_data_rows(), SAMPLE_ROW_COUNT):
        cells = [row[index] for index in indexes if index < len(row)]
        if any(cell in ("NA", "True", "TRUE") or cell.endswith(".0") for cell in cells):
            return True
    return False
