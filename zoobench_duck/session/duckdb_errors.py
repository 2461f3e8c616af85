"""Read from DuckDB's errors what they have no field for. No other module depends on the text of an error."""

import re

import duckdb


def get_missing_table(error: duckdb.CatalogException) -> str | None:
    match = re.search(r'Table with name "?(\w+)"? does not exist', str(error))
    return match[1] if match else None


def is_write_failure(error: duckdb.Error) -> bool:
    """Return whether `error` is a failed write, as on a full disk. A failed read has the same type."""
    return isinstance(error, duckdb.IOException) and "Could not write" in str(error)


def get_binder_cause(error: duckdb.BinderException) -> str:
    return str(error).splitlines()[0].removeprefix("Binder Error: ")
