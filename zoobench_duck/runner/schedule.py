"""Run jobs concurrently. On small tables planning is most of the work, and DuckDB plans on one thread."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from zoobench_duck.runner.database import Database


@dataclass(frozen=True, eq=False)
class Job:
    label: str
    task: Callable[[DuckDBPyConnection], None]
    dependencies: Collection[Job]


def run_jobs(database: Database, jobs: Sequence[Job]) -> None:
    """Run each job after its dependencies. Raise the error of the earliest failed job, whichever failed first."""
    waiting = list(jobs)
    running: dict[Future[None], tuple[Job, DuckDBPyConnection]] = {}
    idle_connections = [database.open_cursor() for _ in jobs[: database.worker_count]]
    completed: set[Job] = set()
    errors: dict[Job, BaseException] = {}
    try:
        for job in jobs:
            while job not in completed and job not in errors:
                ready_jobs = [candidate for candidate in waiting if completed.issuperset(candidate.dependencies)]
                for ready in ready_jobs[: len(idle_connections)]:
                    waiting.remove(ready)
                    connection = idle_connections.pop()
                    running[database.submit_task(connection, ready.task)] = ready, connection
                for future in database.wait_for_any(running, job.label):
                    finished_job, connection = running.pop(future)
                    idle_connections.append(connection)
                    if error := future.exception():
                        errors[finished_job] = error
                    else:
                        completed.add(finished_job)
            if job in errors:
                raise errors[job]
    finally:
        database.cancel_tasks()
        for connection in [*idle_connections, *(connection for _, connection in running.values())]:
            connection.close()
