"""Diagnose a file that lacks the required columns."""

import json
import re
from codecs import BOM_UTF8
from collections import Counter
from itertools import islice

from zoobench_duck.errors import ColumnMappingError, InputError
from zoobench_duck.readers import streams
from zoobench_duck.readers.input_file import InputFile

LONG_TABLE_DESCRIPTION = "a table with one row per vote and the columns subject_id, volunteer and choice"
SAMPLE_ROW_COUNT = 200


def diagnose_missing_columns(
    file: InputFile, missing: list[str], has_any_required: bool, holds_votes: bool
) -> InputError:
    """Return the error for a `file` that lacks the columns in `missing`.

    `has_any_required` is whether it has at least one of the required columns.
    """
    if cause := _diagnose_non_table(file) or _diagnose_wrong_export(file, missing):
        return InputError(f"{file.path}: {cause}")
    # The message omits the header, which contains the raters' names.
    if holds_votes and _is_wide_table(file):
        return ColumnMappingError(
            f"{file.path}: this seems to be a wide table, with a column for each rater. Use {LONG_TABLE_DESCRIPTION};"
            " in the DuckDB shell, `unpivot` creates one. If one of its columns contains all the votes,"
        )
    message = f"{file.path}: no column is named {' or '.join(map(json.dumps, missing))}."
    # A row with none of the required columns may be data, not a header, and could contain a login.
    if has_any_required or file.format == "parquet":
        message += f" It has: {', '.join(file.header[:40])}."
    if file.is_export:
        return InputError(f"{message} Use a classification export.")
    return ColumnMappingError(f"{message} Rename it, or")


def _diagnose_non_table(file: InputFile) -> str | None:
    if file.format != "csv":
        return None
    first_block = next(streams.read_blocks(file.path), b"").removeprefix(BOM_UTF8).strip()
    if not first_block:
        return "the file is empty. Download or save it again."
    if re.match(rb"\W*<(!doctype|html|\?xml|head|body)", first_block, re.I):
        return "this is a web page, not a table. Sign in to the site and download the file again."
    if re.match(rb'\[\s*\{|\{\s*"', first_block):
        if b'"completed_by"' in first_block or b'"from_name"' in first_block:
            return "this is a JSON export from Label Studio. Export the project as CSV, and use that file."
        return "this is JSON, not a table. Save it as CSV, with a header and one row for each vote or subject."
    return None


def _diagnose_wrong_export(file: InputFile, missing: list[str]) -> str | None:
    if file.has_columns("subject_id", "subject_set_id", "locations") and "target" not in missing:
        return "this is a subjects export. Request the classification export instead."
    if file.has_columns("workflow_id", "display_name", "tasks"):
        return "this is a workflows export, which contains no votes. Request the classification export instead."
    if file.has_columns("classification_id", "annotations") and "choice" in missing:
        return 'this is a raw Zooniverse export. Specify the task to score: [votes] task = "T0".'
    return None


def _is_wide_table(file: InputFile) -> bool:
    """Return whether `file` has a column per rater.

    Its first column is then unique, and most of the other columns share one set of answers.
    """
    if file.format == "parquet" or file.is_export:
        return False
    rows = [row for _, row in islice(file.read_data_rows(), SAMPLE_ROW_COUNT) if row]
    if not rows or len({row[0] for row in rows}) < len(rows):
        return False
    answer_sets = []
    for index in range(1, len(file.header)):
        answer_sets.append({row[index].strip() for row in rows if index < len(row)} - {""})
    column_counts = Counter(answer for answers in answer_sets for answer in answers)
    similar_column_count = 0
    for answers in answer_sets:
        if answers and 2 * sum(column_counts[answer] > 1 for answer in answers) >= len(answers):
            similar_column_count += 1
    return similar_column_count >= 2 and 2 * similar_column_count > len(answer_sets)
