"""Copy a session's tables to an in-memory connection that outlives the session."""

import os
import tempfile
from pathlib import Path

from duckdb import DuckDBPyConnection

from zoobench_duck.runner.runner import ExportPlan
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession, is_raw


def copy_to_connection(session: CampaignSession) -> DuckDBPyConnection:
    """Return a new connection with every built table but the raw ones, so that it never holds a login."""
    base_path = database_file.get_base_path(session)
    base_tables = database_file.list_stored_tables(session) if base_path.exists() else []
    other_tables = [table for table in session.runner.built if table not in base_tables and not is_raw(table)]
    views = list(filter(session.runner.catalog.is_view, other_tables))
    other_path = session.temporary_directory / "others.duckdb"
    plan = ExportPlan([table for table in other_tables if table not in views], is_small=True)
    session.runner.export_tables(other_path, plan)

    # DuckDB creates this directory only if it must spill, and removes it when the connection is closed.
    runner = session.runner.clone(Path(tempfile.gettempdir(), f"zoobench-spill-{os.urandom(8).hex()}"))
    if base_tables:
        runner.attach_tables(base_path)
    runner.attach_tables(other_path)
    runner.copy_attached_tables()
    runner.build_tables(*views, with_checks=False)
    # Replacement scans were off so that our SQL never reads a caller's variable. The caller's own queries may.
    return runner.database.release_connection().execute("set python_enable_replacements = true")
