"""Write a pandas, Polars or Arrow table to Parquet, so that it is read and validated like any other input."""

import json
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from zoobench_duck.errors import InputError
from zoobench_duck.readers.parquet import COLUMN_NAMES_KEY


def is_frame(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "columns")


def write_frame(frame: Any, name: str, path: Path) -> None:
    """Write `frame` to `path` as Parquet. `name` identifies it in error messages.

    Neither pandas nor Polars needs pyarrow for this.
    """
    if hasattr(frame, "collect"):  # a Polars LazyFrame
        frame = frame.collect()
    if hasattr(frame, "to_frame"):  # a series, whose index may hold the subjects
        frame = frame.to_frame()
    if not is_frame(frame):
        raise InputError(f"{name} is a {type(frame).__name__}. Pass a pandas, Polars or Arrow table.")
    with duckdb.connect(config={"temp_directory": str(path.parent)}) as connection:
        try:
            if hasattr(frame, "reset_index"):
                has_named_index = all(level and level not in frame.columns for level in frame.index.names)
                frame = frame.reset_index(drop=not has_named_index)
                column_names = list(map(str, frame.columns))
                table = connection.from_df(_convert_pandas_columns(frame))
            elif hasattr(frame, "get_columns"):
                column_names = frame.columns
                table = connection.from_arrow(_convert_polars_columns(frame).__arrow_c_stream__())
            else:
                table = connection.from_arrow(frame.__arrow_c_stream__())
                column_names = getattr(getattr(frame, "schema", None), "names", table.columns)
            # DuckDB renames columns that differ only in case, so the file records the original names.
            table.create_view("frame")
            metadata = f"{{{COLUMN_NAMES_KEY}: $2}}"
            statement = f"copy frame to $1 (format parquet, compression uncompressed, kv_metadata {metadata})"
            connection.execute(statement, [str(path), json.dumps(column_names)])
        except duckdb.IOException:
            raise InputError(
                f"{path.parent.parent}: cannot write temporary files. Free some disk space, or set TMPDIR."
            ) from None
        except duckdb.Error as error:  # its message could quote a login
            raise InputError(
                f"{name} cannot be read ({type(error).__name__}). Keep only the columns that are scored, as text."
            ) from None


def _convert_pandas_columns(frame: Any) -> Any:
    """Convert each object column to strings. DuckDB would infer one type for it, and round or reject values."""
    converted = frame.set_axis(list(map(str, frame.columns)), axis="columns")
    for index, dtype in enumerate(frame.dtypes):
        column = frame.iloc[:, index]
        if dtype.name == "category" and column.cat.categories.inferred_type in ("string", "floating"):
            continue
        if dtype.kind not in "biufM" and dtype.name not in ("str", "string"):
            cells = column.astype(object).map(_format_cell, na_action="ignore")
            converted.isetitem(index, cells.astype("str"))
    return converted


def _convert_polars_columns(frame: Any) -> Any:
    """Convert Object, Int128 and UInt128 columns to strings, since Arrow lacks those types."""
    return frame.with_columns(
        type(column)(column.name, map(_format_cell, column), dtype=str)
        for column in frame
        if str(column.dtype) in ("Object", "Int128", "UInt128")
    )


def _format_cell(value: Any) -> str | None:
    if isinstance(value, str):
        return str(value)
    value = _convert_to_json_value(value)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _convert_to_json_value(value: Any) -> Any:
    if type(value).__name__ in ("float16", "float32"):  # widened, 0.1 would become 0.10000000149011612
        return _convert_to_json_value(float(str(value)))
    if hasattr(value, "tolist"):  # a NumPy array or scalar
        value = value.tolist()
    match value:
        case set() | frozenset():
            return sorted(map(_convert_to_json_value, value), key=str)
        case list() | tuple():
            return list(map(_convert_to_json_value, value))
        case dict():
            return {str(key): _convert_to_json_value(item) for key, item in value.items()}
        case Decimal() if value.is_nan():
            return None
        case Decimal():
            text = f"{value:f}"
            return text.rstrip("0").rstrip(".") if "." in text else text
        case bytes():
            return value.decode(errors="backslashreplace")
        case None | str() | int() | float():
            return value if value == value else None  # NaN differs from itself
        case _:
            return None if str(value) in ("<NA>", "NaT") else str(value)
