"""Compare a stored campaign.duckdb with one that was just built from the same inputs.

The file may be someone else's, so none of its SQL is run. Views and macros are compared as text, and a table is
read only if its definition is ours, which rules out generated columns.
"""

import re
from pathlib import Path

import duckdb

from zoobench_duck.errors import StaleResultError
from zoobench_duck.results.differences import are_equal
from zoobench_duck.runner.database import Database, Row
from zoobench_duck.runner.templates import quote_identifier
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_ownership import attach_copy

DEFINITIONS_SQL = """
select database_name, table_name as name, sql from duckdb_tables() where schema_name = 'main'
union all
select database_name, view_name, sql from duckdb_views() where schema_name = 'main' and not internal
union all
select database_name, function_name || '()', string_agg(parameters::varchar || macro_definition, ';')
from duckdb_functions() where not internal group by database_name, function_name
"""
EXCLUDE_LIST = re.compile(r"(?<=EXCLUDE \()[^()]*")
UNCOMPARED_COLUMNS = {
    "parameters": "campaign, title, repeats, live_only, is_frozen, needs_decisions",
    "provenance": "zoobench_duck, duckdb",
}
"""As in baselines.json: the campaign's name, whether a default is explicit, and the tools' versions."""
MAX_DIFFERING_ROWS = 100_000
ALIASES = ("saved_copy", "fresh_copy")


def verify_database(session: CampaignSession, fresh_path: Path) -> list[str]:
    """Raise StaleResultError unless campaign.duckdb agrees with `fresh_path`. Return what could not be checked."""
    try:
        with (
            attach_copy(session, session.campaign.database_path, "saved_copy"),
            attach_copy(session, fresh_path, "fresh_copy"),
        ):
            return _compare_databases(session)
    except duckdb.Error:
        raise _build_error(session, "is damaged") from None


def _compare_databases(session: CampaignSession) -> list[str]:
    database = session.database
    definitions = database.fetch_rows(DEFINITIONS_SQL)
    saved, fresh = (_select_definitions(definitions, alias) for alias in ALIASES)
    definition = saved.get("provenance", "")
    is_plain_table = definition.startswith("CREATE TABLE") and "GENERATED" not in definition
    rows = database.fetch_rows("from saved_copy.provenance") if is_plain_table else []
    if [row.get("fingerprint") for row in rows] != [session.compute_fingerprint().value]:
        raise _build_error(session, "is stale: its fingerprint does not match the inputs")
    tools = database_file.get_tool_versions()
    has_same_sql, has_same_duckdb = (rows[0].get(tool) == tools[tool] for tool in ("sql", "duckdb"))
    required = database_file.list_stored_tables(session) if has_same_sql else ["baselines"]
    if missing := [name for name in required if name not in saved]:
        raise _build_error(session, f"lacks {', '.join(missing[:5])}")
    names = sorted(saved.keys() & fresh.keys()) if has_same_sql else required
    if not has_same_duckdb:  # it may print the same view differently
        names = [name for name in names if fresh[name].startswith("CREATE TABLE")]
    differing = [
        name for name in names if saved[name] != fresh[name] or _has_different_rows(database, name, fresh[name])
    ]
    if differing:
        raise _build_error(session, f"does not match the recomputed result in {', '.join(differing[:5])}")
    if not (has_same_sql and has_same_duckdb):
        unchecked = "the views and macros" if has_same_sql else "all tables but baselines"
        return [f"{unchecked} of campaign.duckdb, since another release wrote it. `compute` renews it"]
    if unverified_tables := sorted(saved.keys() - fresh.keys()):
        return [f"these tables of campaign.duckdb, which no verified result gives: {', '.join(unverified_tables)}"]
    return []


def _select_definitions(definitions: list[Row], alias: str) -> dict[str, str]:
    """DuckDB reorders the columns of an EXCLUDE list whenever it rewrites a file, so they are sorted."""
    return {
        row["name"].lower(): EXCLUDE_LIST.sub(lambda match: ", ".join(sorted(match[0].split(", "))), row["sql"])
        for row in definitions
        if row["database_name"] == alias
    }


def _has_different_rows(database: Database, name: str, definition: str) -> bool:
    if not definition.startswith("CREATE TABLE"):
        return False
    columns = f"* exclude ({UNCOMPARED_COLUMNS[name]})" if name in UNCOMPARED_COLUMNS else "*"
    saved, fresh = (f"(select {columns} from {alias}.{quote_identifier(name)})" for alias in ALIASES)
    checksum = "select count(*), sum(hash(t)) from {} as t"
    if not database.fetch_rows(f"{checksum.format(saved)} except {checksum.format(fresh)}"):
        return False
    # Another processor may have rounded some last digits differently.
    only_saved, only_fresh = (
        database.fetch_rows(f"from ({minuend} except all {subtrahend}) order by all limit {MAX_DIFFERING_ROWS}")
        for minuend, subtrahend in ((saved, fresh), (fresh, saved))
    )
    if len(only_saved) != len(only_fresh) or len(only_saved) == MAX_DIFFERING_ROWS:
        return True
    return not all(map(are_equal, only_saved, only_fresh, strict=True))


def _build_error(session: CampaignSession, cause: str) -> StaleResultError:
    campaign = session.campaign
    return StaleResultError(
        f"{campaign.database_path} {cause}. Delete it, or run: zoobench-duck compute {campaign.reference}"
    )
