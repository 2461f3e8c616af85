"""Load any input file's rows into DuckDB, and check that none was lost."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from zoobench_duck.errors import InputError
from zoobench_duck.readers.sources import (
    Source,
    has_row_count,
    require_not_truncated_by_spreadsheet,
    rewrite_as_strict_csv,
)
from zoobench_duck.runner.runner import Runner, StepError
from zoobench_duck.session.duckdb_errors import get_binder_cause, is_write_failure

PARSE_ERRORS = (
    duckdb.InvalidInputException,
    duckdb.ConversionException,
    duckdb.NotImplementedException,
    duckdb.IOException,
)


def load_rows(runner: Runner, table: str, sources: Sequence[Source], temporary_directory: Path) -> list[Source]:
    """Build `table` with one row for each row of `sources`. Return the sources that were scanned in the end.

    If DuckDB rejects a CSV file, or its row count differs from ours, Python's parser reads it. That either names
    a damaged line, or writes a strict copy in `temporary_directory` for a second attempt.
    """
    failed_sources = _scan_sources(runner, table, sources)
    if not failed_sources:
        return list(sources)
    retried_sources = []
    for source in sources:
        if source in failed_sources and source.format == "csv" and not source.is_rewritten:
            source = rewrite_as_strict_csv(source.file, temporary_directory / source.variable_name)
        retried_sources.append(source)
    if failed_sources := _scan_sources(runner, table, retried_sources):
        paths = " or ".join(str(source.file.path) for source in failed_sources[:5])
        raise InputError(f"{paths}: not every row can be read, so the file is damaged. Download or save it again.")
    return retried_sources


def _scan_sources(runner: Runner, table: str, sources: Sequence[Source]) -> list[Source]:
    """Try to build `table`. Return the sources that may have lost rows; if there are any, `table` does not exist."""
    for source in sources:
        runner.bind_text(source.variable_name, source.pattern)
    try:
        runner.run_step(runner.catalog.tables[table], files=sources)
    except StepError as failure:
        if isinstance(failure.error, duckdb.BinderException):  # only the column names and paths are the user's
            raise InputError(
                f"{get_binder_cause(failure.error)}. Correct it under columns, in campaign.toml."
            ) from None
        if not isinstance(failure.error, PARSE_ERRORS) or is_write_failure(failure.error):
            raise
        return list(sources)
    rows = runner.database.fetch_rows(f"select file_no, count(*) as n_rows from {table} group by file_no")
    counts_by_number = {row["file_no"]: row["n_rows"] for row in rows}
    row_counts = [(source, counts_by_number.get(number, 0)) for number, source in enumerate(sources, 1)]
    if failed_sources := [source for source, row_count in row_counts if not has_row_count(source, row_count)]:
        runner.drop_tables(table)
        return failed_sources
    for source, row_count in row_counts:
        require_not_truncated_by_spreadsheet(source, row_count)
    return []
