"""A DuckDB database whose statements run on worker threads. On the main thread, they would delay Ctrl-C."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from zoobench_duck import progress
from zoobench_duck.errors import InputError
from zoobench_duck.options import Options

Row = dict[str, Any]
BATCH_ROW_COUNT = 10_000
WORKER_COUNT = 3
# DuckDB's limit covers its buffers only. The rest of --memory-limit is for all else in the process.
BUFFER_MEMORY_SHARE = 0.55


class Database:
    def __init__(self, options: Options, spill_directory: Path, setup_sql: str) -> None:
        """Return at once. A worker connects and runs `setup_sql` while the caller renders its SQL."""
        self.worker_count = 1 if options.threads == 1 or options.memory_limit else WORKER_COUNT
        self._shows_progress = options.shows_progress
        self._executor = ThreadPoolExecutor(self.worker_count)
        self._connection_future = self._executor.submit(_open_connection, options, spill_directory, setup_sql)
        self._connections_by_task: dict[Future[Any], DuckDBPyConnection] = {}

    @property
    def connection(self) -> DuckDBPyConnection:
        return self._connection_future.result()

    def open_cursor(self) -> DuckDBPyConnection:
        """Return a connection to the same tables, with its own variables and search path."""
        return _configure_progress(self.connection.cursor(), self._shows_progress)

    def submit_task[T](self, connection: DuckDBPyConnection, task: Callable[[DuckDBPyConnection], T]) -> Future[T]:
        future = self._executor.submit(_call_task, task, connection)
        self._connections_by_task[future] = connection
        return future

    def wait_for_any[T](self, futures: Collection[Future[T]], label: str) -> set[Future[T]]:
        oldest_connection = self._connections_by_task[next(iter(futures))]
        try:
            with progress.track_activity(label, lambda: oldest_connection.query_progress() / 100):
                completed = wait(futures, return_when=FIRST_COMPLETED).done
        except BaseException:  # Ctrl-C
            self.cancel_tasks()
            raise
        for future in completed:
            del self._connections_by_task[future]
        return completed

    def cancel_tasks(self) -> None:
        """Interrupt every running task, and wait for it to stop."""
        while self._connections_by_task:
            future, connection = self._connections_by_task.popitem()
            while not future.done():
                connection.interrupt()
                wait([future], timeout=0.02)

    def execute(self, sql: str | duckdb.Statement, *values: Any, label: str = "Working") -> None:
        """Run `sql` with `values` bound. Read its result with `get_column_names` and `fetch_batches`."""
        self._run_task(lambda connection: connection.execute(sql, values), label)

    def get_column_names(self) -> list[str]:
        return [column[0] for column in self.connection.description]

    def fetch_batches(self) -> Iterator[list[tuple[Any, ...]]]:
        while batch := self._run_task(lambda connection: connection.fetchmany(BATCH_ROW_COUNT), "Working"):
            yield batch

    def fetch_rows(self, sql: str, *values: Any) -> list[Row]:
        return self._run_task(lambda connection: fetch_dicts(connection.execute(sql, values)), "Working")

    def release_connection(self) -> DuckDBPyConnection:
        """Stop the workers and return the connection, which the caller must close."""
        self._executor.shutdown()
        return self.connection

    def close(self) -> None:
        self.cancel_tasks()
        self._executor.shutdown()
        if not self._connection_future.exception():
            self.connection.close()

    def _run_task[T](self, task: Callable[[DuckDBPyConnection], T], label: str) -> T:
        future = self.submit_task(self.connection, task)
        self.wait_for_any([future], label)
        return future.result()


def fetch_dicts(connection: DuckDBPyConnection) -> list[Row]:
    names = [column[0] for column in connection.description]
    return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]


def _call_task[T](task: Callable[[DuckDBPyConnection], T], connection: DuckDBPyConnection) -> T:
    try:
        return task(connection)
    except duckdb.OutOfMemoryException:
        raise InputError("out of memory. Increase --memory-limit, or free space in TMPDIR.") from None


def _configure_progress(connection: DuckDBPyConnection, shows_progress: bool) -> DuckDBPyConnection:
    """Track progress if `shows_progress`, but never print it: DuckDB's bar goes to stdout, even in a pipe."""
    return connection.execute(f"set enable_progress_bar_print = false; set enable_progress_bar = {shows_progress}")


def _open_connection(options: Options, spill_directory: Path, setup_sql: str) -> DuckDBPyConnection:
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
        "enable_external_file_cache": False,
        "disabled_optimizers": "partial_aggregate_pushdown",  # it makes our joins under a group by slower
        "temp_directory": str(spill_directory),
    }
    if options.threads:
        config["threads"] = options.threads
    try:
        connection = duckdb.connect(config=config)
        if options.memory_limit:
            [(byte_count,)] = connection.execute("select parse_formatted_bytes(?)", [options.memory_limit]).fetchall()
            connection.execute("set memory_limit = ?", [f"{int(byte_count * BUFFER_MEMORY_SHARE)}B"])
    except duckdb.Error:
        limits = f"{options.memory_limit!r} and {options.threads!r}"
        raise InputError(f"memory_limit must be a size such as 1GB, and threads an integer. Got {limits}.") from None
    _configure_progress(connection, options.shows_progress).execute("set global timezone = 'UTC'")
    try:
        return _call_task(lambda connection: connection.execute(setup_sql), connection)
    except duckdb.Error as error:
        raise InputError(f"a SQL macro file failed: {error}") from None
