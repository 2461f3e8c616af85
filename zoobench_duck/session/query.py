"""Run a user's SQL over a campaign's tables, building each table when a statement first needs it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from zoobench_duck.errors import InputError
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_file import load_cached_comparison
from zoobench_duck.session.duckdb_errors import get_missing_table
from zoobench_duck.session.loading import load_inputs


def list_named_tables(session: CampaignSession, sql: str) -> list[str]:
    """Return the words of `sql` that are names of our tables."""
    return list(filter(session.has_table, dict.fromkeys(re.findall(r"\w+", sql.lower()))))


def needs_only_consensus(session: CampaignSession, sql: str) -> bool:
    tables = list_named_tables(session, sql)
    return "consensus" in tables and "targets" not in session.list_missing_tables(*tables)


def execute_query(session: CampaignSession, sql: str) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """Run each statement of `sql`. Return the column names and the rows of the last."""
    session.drop_raw_tables()
    with _convert_query_errors():
        statements = session.database.connection.extract_statements(sql)
        if not statements:
            raise InputError('the query is empty. Try: "select * from baselines"')
        is_read_only = all(statement.type == duckdb.StatementType.SELECT for statement in statements)
        if not is_read_only:
            session.runner.copy_attached_tables()
        # If a statement changes a table, the runs must be scored on that table, and not taken from the cache.
        may_use_cache = is_read_only and not session.campaign.lacks_targets
        for statement in statements:
            while missing_table := _try_statement(session, statement):
                if may_use_cache and "runs" in session.list_missing_tables(missing_table):
                    load_cached_comparison(session)
                load_inputs(session, missing_table)
                session.build_tables(missing_table)
                session.drop_raw_tables()
    return session.database.get_column_names(), _iterate_rows(session)


def _try_statement(session: CampaignSession, statement: duckdb.Statement) -> str | None:
    """Run `statement`. If it fails for lack of one of our tables, return that table's name."""
    try:
        session.database.execute(statement)
    except duckdb.CatalogException as error:
        table = get_missing_table(error)
        if not table or table.lower() in session.runner.built:
            raise
        return session.resolve_table_name(table)
    return None


def _iterate_rows(session: CampaignSession) -> Iterator[tuple[Any, ...]]:
    with _convert_query_errors():
        for batch in session.database.fetch_batches():
            yield from batch


@contextmanager
def _convert_query_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise InputError(f"the query failed. {error}") from None
