"""Read a Parquet file's column names, row count and first rows."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb

from zoobench_duck.errors import InputError
from zoobench_duck.readers.streams import compute_decompression_limit, escape_glob

COLUMN_NAMES_KEY = "zoobench_column_names"
"""The metadata key under which `write_frame` stores a DataFrame's original column names."""


def read_column_names(path: Path) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the column names in the file, and in DuckDB, which renames the second of Label and label to label_1."""
    columns = _execute_query("describe select * from read_parquet(?, hive_partitioning = false)", path)
    sql_names = tuple(column[0] for column in columns)
    if not any(re.search(r"_\d+$", name) for name in sql_names):
        return sql_names, sql_names
    names_query = f"select decode(value) from parquet_kv_metadata(?) where key = '{COLUMN_NAMES_KEY}'"
    if metadata_rows := _execute_query(names_query, path):
        return tuple(json.loads(metadata_rows[0][0])), sql_names
    names, pending_count = [], 0
    # The schema is a tree in depth-first order, after its root.
    for name, child_count in _execute_query("select name, coalesce(num_children, 0) from parquet_schema(?)", path)[1:]:
        if pending_count:
            pending_count -= 1
        else:
            names.append(name)
        pending_count += child_count
    return tuple(names), sql_names


def read_row_count(path: Path) -> int:
    """Return the row count in the footer. Raise InputError if the uncompressed size exceeds the limit."""
    query = """
    select (select num_rows from parquet_file_metadata($1)), coalesce(sum(total_uncompressed_size), 0)
    from parquet_metadata($1)
    """
    [(row_count, uncompressed_bytes)] = _execute_query(query, path)
    if uncompressed_bytes > compute_decompression_limit(path):
        raise InputError(
            f"{path} decompresses to over its limit of {compute_decompression_limit(path):,} bytes."
            " Save it uncompressed."
        )
    return int(row_count)


def read_first_rows(path: Path, indexes: Sequence[int], row_count: int) -> list[tuple[Any, ...]]:
    """Return the columns at `indexes` of the first `row_count` rows, as text."""
    columns = ", ".join(f"#{index + 1}::varchar" for index in indexes)
    return _execute_query(f"select {columns} from read_parquet(?, hive_partitioning = false) limit {row_count}", path)


def _execute_query(query: str, path: Path) -> list[tuple[Any, ...]]:
    try:
        with duckdb.connect() as connection:
            return connection.execute(query, [escape_glob(path)]).fetchall()
    except duckdb.Error:
        raise InputError(f"{path}: this is not valid Parquet, so it is truncated or damaged. Save it again.") from None
