"""Decide whether an existing campaign.duckdb may be replaced: it must hold no table or view but ours."""

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from zoobench_duck.results.ownership import build_ownership_error, has_content
from zoobench_duck.runner.templates import quote_literal
from zoobench_duck.session.campaign_session import CampaignSession

FOREIGN_TABLES_SQL = """
select table_name as name from information_schema.tables
where table_catalog = 'existing' and not coalesce(starts_with(table_comment, 'One row per '), false)
order by name
"""


def require_replaceable_database(session: CampaignSession, path: Path, replacement: Path | None = None) -> None:
    """Raise InputError unless `path` is absent, equals `replacement`, or is a database of our tables only."""
    if not has_content(path):
        return
    if replacement and not get_wal_path(path).exists() and filecmp.cmp(path, replacement, shallow=False):
        return
    try:
        with attach_copy(session, path, "existing"):
            names = [row["name"] for row in session.fetch_rows(FOREIGN_TABLES_SQL)]
    except duckdb.Error:
        raise build_ownership_error(path, "is not a database that zoobench-duck wrote, or is damaged") from None
    if names:
        raise build_ownership_error(path, f"has tables that zoobench-duck did not write ({', '.join(names[:5])})")


def get_wal_path(database: Path) -> Path:
    """Whoever replaces `database` must delete its write-ahead log, which would make the new file unreadable."""
    return database.with_name(f"{database.name}.wal")


@contextmanager
def attach_copy(session: CampaignSession, path: Path, alias: str) -> Iterator[None]:
    """Attach a read-only copy of the database at `path`. A shell may hold a lock on the original."""
    copy = session.temporary_directory / f"{alias}.duckdb"
    shutil.copyfile(path, copy)
    if get_wal_path(path).is_file():
        shutil.copyfile(get_wal_path(path), get_wal_path(copy))
    session.database.execute(f"attach {quote_literal(str(copy.absolute()))} as {alias} (type duckdb, read_only)")
    try:
        yield
    finally:
        session.database.execute(f"detach {alias}")
