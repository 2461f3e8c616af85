"""Write the SQL behind a table as one script that the DuckDB shell runs to the same result."""

import json
from dataclasses import replace
from itertools import filterfalse

import duckdb

from zoobench_duck.errors import InputError
from zoobench_duck.readers import streams
from zoobench_duck.readers.sources import Source
from zoobench_duck.runner.catalog import Step
from zoobench_duck.runner.templates import list_referenced_variables, quote_literal
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession, is_raw

ROW_COUNT_CHECK_SQL = """\
-- DuckDB's threads can lose rows at a malformed one. If there are not as many rows as when this
-- was printed, the files are counted again on one thread, which stops at such a row.
set variable n_read = (select count(*) from {table});
set variable n_recounted = (select count(*) from (
{on_one_thread}
) where getvariable('n_read') != {n_rows});
set variable is_whole = if(
    getvariable('n_read') in ({n_rows}, getvariable('n_recounted')),
    true,
    error('Rows were lost. Run zoobench-duck sql again.')
);"""


def build_shell_script(session: CampaignSession, table: str) -> str:
    """`table` must have been built from the input files, which shows whether the shell can read them."""
    runner = session.runner
    shell_sources = {name: _adapt_sources_to_shell(sources) for name, sources in session.sources.items()}
    precomputed_tables = _list_precomputed_tables(
        session, {name for name, sources in shell_sources.items() if sources is None}
    )
    plan = runner.plan_steps(table, existing=precomputed_tables, with_checks=False)
    needed = {table}.union(*(runner.list_dependencies(step.name) for step in plan))

    parts = [f"-- sql/{file}\n{sql}" for file, sql in runner.macros.items()]
    parts += _build_precomputed_statements(session, [name for name in precomputed_tables if name in needed])
    variables = {**runner.variables, "salt": ""}  # the shell caches no login hash, so it needs no salt
    statements = []
    for step in plan:
        sources = shell_sources.get(step.name) or []
        variables |= {source.variable_name: source.pattern for source in sources}
        statements.append(_build_create_statement(step, runner.render_step(step, files=sources)))
        if sources:
            statements.append(_build_row_count_check(session, step, sources))
    used_variables = [name for name in list_referenced_variables("".join(statements)) if name in variables]
    setup = ["set timezone = 'UTC';", "set enable_external_file_cache = false;", "set preserve_insertion_order = true;"]
    setup += [f"set variable {name} = {quote_literal(variables[name])};" for name in used_variables]
    teardown = [f"drop {step.kind} {step.name};" for step in plan if is_raw(step.name)]
    teardown.append(f"select * from {table};")
    return "\n\n".join([*parts, "\n".join(setup), *statements, "\n".join(teardown)])


def _build_create_statement(step: Step, sql: str) -> str:
    return f"-- sql/{step.file}\ncreate {step.kind} {step.name} as\n{sql}\n;"


def _build_row_count_check(session: CampaignSession, step: Step, sources: list[Source]) -> str:
    """Return statements that stop the script if the shell's CSV reader lost rows."""
    row_count = sum(source.row_count or 0 for source in sources)
    on_one_thread = session.runner.render_step(step, files=[replace(source, is_parallel=False) for source in sources])
    return ROW_COUNT_CHECK_SQL.format(table=step.name, n_rows=row_count, on_one_thread=on_one_thread)


def _adapt_sources_to_shell(sources: list[Source]) -> list[Source] | None:
    """Return `sources` with the original files' paths, or None if the shell cannot read one of those."""
    shell_sources = []
    for source in sources:
        compression = streams.detect_compression(source.file.path)
        if source.is_rewritten or compression not in ("none", "gzip", "parquet"):
            return None
        source = replace(source, path=source.file.path)
        shell_sources.append(replace(source, compression="gzip") if compression == "gzip" else source)
    return shell_sources


def _list_precomputed_tables(session: CampaignSession, unreadable_tables: set[str]) -> list[str]:
    """Return the first tables downstream of `unreadable_tables`, whose files the shell cannot read."""
    tables = []
    if "raw_run_lines" in unreadable_tables:
        tables.append("raw_run_rows")
    if unreadable_tables - {"raw_run_lines"}:
        for name in filterfalse(is_raw, session.runner.built):
            reads_raw_votes = any(
                is_raw(table) and not table.startswith("raw_run") for table in session.runner.list_dependencies(name)
            )
            if name == "screening" or reads_raw_votes:
                tables.append(name)
    return tables


def _build_precomputed_statements(session: CampaignSession, tables: list[str]) -> list[str]:
    """Return statements that copy each of `tables` from campaign.duckdb or, if it is not stored, from a literal."""
    stored_tables = [name for name in tables if name in database_file.list_stored_tables(session)]
    statements = []
    if stored_tables:
        statements.append(
            f"attach {quote_literal(str(session.campaign.database_path.absolute()))} as stored (read_only);"
        )
        _require_current_database(session, stored_tables)
    for name in tables:
        sql = f"select * from stored.{name}" if name in stored_tables else _build_literal_query(session, name)
        note = "-- The shell cannot read its input, so these rows are precomputed."
        statements.append(_build_create_statement(session.runner.catalog.tables[name], f"{note}\n{sql}"))
    return statements


def _require_current_database(session: CampaignSession, tables: list[str]) -> None:
    campaign, database = session.campaign, session.database
    try:
        database.execute(
            f"attach {quote_literal(str(campaign.database_path.absolute()))} as stored (type duckdb, read_only)"
        )
        # Plain tables only: a view or a generated column in an untrusted file would run its author's SQL.
        definitions = database.fetch_rows("select table_name, sql from duckdb_tables() where database_name = 'stored'")
        plain_tables = {row["table_name"] for row in definitions if "GENERATED" not in row["sql"]}
        is_same = plain_tables.issuperset(tables) and not any(_has_different_rows(session, name) for name in tables)
    except duckdb.Error:  # it is absent or damaged, or a shell has locked it
        is_same = False
    if not is_same:
        raise InputError(
            "the DuckDB shell cannot read this campaign's files, so the script needs a current"
            f" campaign.duckdb. Run: zoobench-duck compute {campaign.reference}"
        )


def _has_different_rows(session: CampaignSession, table: str) -> bool:
    session_rows, stored_rows = f"from memory.main.{table}", f"from stored.main.{table}"
    difference_sql = (
        f"({session_rows} except all {stored_rows}) union all ({stored_rows} except all {session_rows}) limit 1"
    )
    return bool(session.database.fetch_rows(difference_sql))


def _build_literal_query(session: CampaignSession, table: str) -> str:
    columns = {row["column_name"]: row["column_type"] for row in session.database.fetch_rows(f"describe {table}")}
    rows = quote_literal(bytes(session.fetch_json(table)).decode())
    return f"select unnest(from_json({rows}, {quote_literal(json.dumps([columns]))}), max_depth := 2)"
