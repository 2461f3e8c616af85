"""Build tables from a catalog of SQL files. A table's dependencies are built and checked first."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from zoobench_duck.errors import InputError
from zoobench_duck.options import Options
from zoobench_duck.runner.catalog import SqlCatalog, Step
from zoobench_duck.runner.database import Database, Row, fetch_dicts
from zoobench_duck.runner.schedule import Job, run_jobs
from zoobench_duck.runner.templates import (
    Templates,
    list_referenced_names,
    list_referenced_variables,
    quote_literal,
    strip_comments_and_strings,
)

FIRST_PROBLEMS_SQL = """
select *, count(*) over () as n from (select distinct * from (
{check}
)) order by problem, cell limit 5
"""
# DuckDB's other messages may quote a row, and a row can hold what must not be shown.
ERRORS_WITHOUT_DATA = (duckdb.BinderException, duckdb.CatalogException, duckdb.ParserException, duckdb.IOException)
RECORD_STEPS_SQL = """
create schema if not exists record;
create table if not exists record.steps (file varchar, sql varchar, is_saved boolean);
insert into record.steps
select * from (
    select unnest(from_json(?, '[{"file": "varchar", "sql": "varchar", "is_saved": "boolean"}]'), max_depth := 2)
)
where file not in (select file from record.steps)
"""


class StepError(InputError):
    """DuckDB raised `error` in a step."""

    def __init__(self, step: Step, error: duckdb.Error) -> None:
        cause = str(error).splitlines()[0] if isinstance(error, ERRORS_WITHOUT_DATA) else type(error).__name__
        super().__init__(f"sql/{step.file} failed: {cause}. Check that file, and the free space in TMPDIR.")
        self.error = error


class CheckError(Exception):
    """A check returned rows. `problems` holds the first five, and the column `n` counts all of them."""

    def __init__(self, problems: list[Row]) -> None:
        self.problems = problems


@dataclass(frozen=True)
class ExportPlan:
    """What `export_tables` writes."""

    tables: Sequence[str]
    """In dependency order."""
    as_views: Collection[str] = ()
    """The tables that are exported as views."""
    macro_files: Sequence[str] = ()
    is_small: bool = False


class Runner:
    def __init__(
        self,
        catalog: SqlCatalog,
        context: Mapping[str, Any],
        options: Options,
        spill_directory: Path,
        get_comment_suffix: Callable[[str], str],
    ) -> None:
        """Templates are rendered with `context`. `get_comment_suffix(table)` ends the table's comment."""
        self.catalog = catalog
        self._templates = Templates(catalog.texts)
        self.macros = {file: self._templates.render(file, context) for file in catalog.macro_files}
        self.database = Database(options, spill_directory, setup_sql="\n".join(self.macros.values()))
        self.variables: dict[str, str] = {}
        self.built: dict[str, str] = {}
        """The SQL of each existing table, in build order."""
        self.history: dict[str, str] = {}
        """The SQL of each file that has built a table, also if the table was dropped."""
        self._context = context
        self._options = options
        self._get_comment_suffix = get_comment_suffix
        self._attached: dict[str, list[str]] = {}
        """The tables of each attached file, by its alias."""
        self._alias_numbers = count(1)
        self._rendered: dict[Step, tuple[str, list[str]]] = {}

    def clone(self, spill_directory: Path) -> Runner:
        """Return a runner of the same SQL on a new database."""
        return Runner(self.catalog, self._context, self._options, spill_directory, self._get_comment_suffix)

    def bind_text(self, name: str, text: str) -> None:
        """Make `text` available as getvariable(name), so that it is never spliced into a statement."""
        self.variables[name] = text

    def bind_json(self, name: str, value: Any) -> None:
        """Bind `value` as JSON, and invalidate the table `name`, which unpacks it."""
        self.bind_text(name, msgspec.json.encode(value).decode())
        self.invalidate_tables(name)

    def plan_steps(self, *tables: str, existing: Collection[str] | None = None, with_checks: bool = True) -> list[Step]:
        """Return the steps that build `tables`, in order, skipping those in `existing` (default: the built ones)."""
        planned: dict[Step, None] = {}
        for table in tables:
            self._plan_table(table, set(self.built if existing is None else existing), with_checks, planned)
        return list(planned)

    def build_tables(self, *tables: str, with_checks: bool = True) -> None:
        self._run_steps({step: self.render_step(step) for step in self.plan_steps(*tables, with_checks=with_checks)})

    def run_step(self, step: Step, **context: Any) -> None:
        """Run `step`, whose dependencies must exist, with `context` added to its template's."""
        self._run_steps({step: self.render_step(step, **context)})

    def fetch_table(self, table: str) -> list[Row]:
        return self.database.fetch_rows(f"select * from {table}")

    def render_step(self, step: Step, **context: Any) -> str:
        if context:
            return self._templates.render(step.file, {**self._context, **context})
        return self._render_with_dependencies(step)[0]

    def invalidate_tables(self, *tables: str) -> None:
        """Drop `tables` and every table that depends on them, so that they are rebuilt on demand."""
        invalid_tables = set(tables)
        for table in self.built:
            if invalid_tables.intersection(self.list_dependencies(table)):
                invalid_tables.add(table)
        self.drop_tables(*invalid_tables)

    def drop_tables(self, *tables: str) -> None:
        """Drop `tables`. If one is in an attached file, detach that file with all its tables."""
        for alias, attached in list(self._attached.items()):
            if not set(attached).isdisjoint(tables):
                self._detach_file(alias)
        steps = [self.catalog.tables[table] for table in tables if table in self.built]
        if steps:
            self.database.execute("".join(f"drop {step.kind} {step.name};" for step in steps))
        for step in steps:
            del self.built[step.name]

    def list_dependencies(self, table: str) -> list[str]:
        return self._render_with_dependencies(self.catalog.tables[table])[1]

    def export_tables(self, path: Path, plan: ExportPlan) -> None:
        """Copy `plan` to the DuckDB 1.4 database at `path`. Dropping tables instead would leave their bytes in it."""
        statements = [self.macros[file] for file in plan.macro_files]
        for table in plan.tables:
            statements.append(self._build_copy_statement(table, "memory", as_view=table in plan.as_views))
        record = []
        for step in self.plan_steps(*plan.tables, existing=()):
            if step.file in self.history:
                record.append({"file": step.file, "sql": self.history[step.file], "is_saved": step.name in plan.tables})
        comment = f"One row per SQL file behind these tables, as it ran. {self._get_comment_suffix('steps')}".strip()
        # Small blocks keep a small file small; large ones are quicker to fill.
        block_size = 16_384 if plan.is_small else 262_144
        settings = "storage_version 'v1.4.0', recovery_mode 'no_wal_writes'"
        if not path.exists():
            settings += f", block_size {block_size}"
        self.database.execute(f"attach {quote_literal(str(path.absolute()))} as saved ({settings}); use saved")
        try:
            self.database.execute(RECORD_STEPS_SQL, msgspec.json.encode(record).decode())
            statements.append(f"comment on table record.steps is {quote_literal(comment)};")
            # Detaching would make the checkpoint too, but would hide a failed write.
            self.database.execute(
                "\n".join(["begin;", *statements, "commit; checkpoint saved"]), label="Writing the tables"
            )
        finally:
            with suppress(duckdb.TransactionException):  # there is one only after a failure
                self.database.execute("rollback")
            # A bare "use memory" looks for a schema in the current database, which a failed write has invalidated.
            self.database.execute("use memory.main; detach saved")
            self.database.execute(self._build_search_path_statement())

    def attach_tables(self, path: Path, only_new: bool = False) -> None:
        """Use the tables that `export_tables` wrote to `path`. They replace built ones, unless `only_new`."""
        alias = f"attached_{next(self._alias_numbers)}"
        self.database.execute(f"attach {quote_literal(str(path.absolute()))} as {alias} (type duckdb, read_only)")
        names = {step.file: step.name for step in self.catalog.tables.values()}
        record = self.database.fetch_rows(f"select * from {alias}.record.steps")
        saved = {names[row["file"]]: row["sql"] for row in record if row["is_saved"]}
        if only_new:
            saved = {table: sql for table, sql in saved.items() if table not in self.built}
        self.drop_tables(*saved)
        self.built |= saved
        self.history |= {row["file"]: row["sql"] for row in record}
        self._attached[alias] = list(saved)
        self.database.execute(self._build_search_path_statement())

    def copy_attached_tables(self) -> None:
        """Copy the attached tables into memory, where they are writable."""
        for alias, tables in list(self._attached.items()):
            sql = {table: self.built[table] for table in tables}
            self.database.execute(
                "\n".join(self._build_copy_statement(table, alias, self.catalog.is_view(table)) for table in tables)
            )
            self._detach_file(alias)
            self.built |= sql

    def _build_copy_statement(self, table: str, database: str, as_view: bool) -> str:
        step = self.catalog.tables[table]
        if as_view:
            return self._build_create_statement(replace(step, kind="view"), self.built[table])
        return self._build_create_statement(replace(step, kind="table"), f"select * from {database}.main.{table}")

    def _detach_file(self, alias: str) -> None:
        for table in self._attached.pop(alias):
            del self.built[table]
        self.database.execute(self._build_search_path_statement())
        self.database.execute(f"detach {alias}")

    def _build_search_path_statement(self) -> str:
        return f"set search_path = '{','.join(['memory', *self._attached])}'"

    def _render_with_dependencies(self, step: Step) -> tuple[str, list[str]]:
        """Return the step's SQL, and the catalog's tables that it reads."""
        if step not in self._rendered:
            sql = self._templates.render(step.file, self._context)
            self._rendered[step] = sql, [name for name in list_referenced_names(sql) if name in self.catalog.tables]
        return self._rendered[step]

    def _plan_table(self, table: str, existing: set[str], with_checks: bool, planned: dict[Step, None]) -> None:
        step = self.catalog.tables[table]
        if table in existing or step in planned:
            return
        checks = self.catalog.checks.get(table, []) if with_checks else []
        for candidate in (step, *checks):
            sql, dependencies = self._render_with_dependencies(candidate)
            for name in dependencies:
                self._plan_table(name, existing, with_checks, planned)
            if strip_comments_and_strings(sql):  # a step that does not apply renders only its comment
                planned[candidate] = None

    def _build_create_statement(self, step: Step, sql: str) -> str:
        comment = quote_literal(f"{self.catalog.get_comment(step.name)} {self._get_comment_suffix(step.name)}".strip())
        return f"create {step.kind} {step.name} as\n{sql}\n;comment on {step.kind} {step.name} is {comment};"

    def _run_steps(self, plan: Mapping[Step, str]) -> None:
        jobs: list[Job] = []
        jobs_by_table: dict[str, Job] = {}
        for step, sql in plan.items():
            dependencies = [
                jobs_by_table[name] for name in self._render_with_dependencies(step)[1] if name in jobs_by_table
            ]
            label = "Checking" if step.kind == "check" else f"Building {step.name}"
            jobs.append(Job(label, partial(self._execute_step, step, sql), dependencies))
            if step.kind != "check":
                jobs_by_table[step.name] = jobs[-1]
        run_jobs(self.database, jobs)
        for step, sql in plan.items():
            if step.kind != "check":
                self.built[step.name] = self.history[step.file] = sql

    def _execute_step(self, step: Step, sql: str, connection: duckdb.DuckDBPyConnection) -> None:
        try:
            if self._attached:
                connection.execute(self._build_search_path_statement())
            for name in list_referenced_variables(sql):
                connection.execute(f"set variable {name} = ?", [self.variables.get(name)])
            if step.kind != "check":
                connection.execute(self._build_create_statement(step, sql))
            elif problems := fetch_dicts(connection.execute(FIRST_PROBLEMS_SQL.format(check=sql))):
                raise CheckError(problems)
        except duckdb.OutOfMemoryException:
            raise  # Database converts it to an InputError
        except duckdb.Error as error:
            raise StepError(step, error) from None
