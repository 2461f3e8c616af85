"""One campaign's DuckDB database, with its settings bound. It only runs SQL: loading.py reads the input files."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from zoobench_duck import installed
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign
from zoobench_duck.config.fingerprint import Fingerprint, compute_fingerprint
from zoobench_duck.errors import InputError
from zoobench_duck.options import Options
from zoobench_duck.readers.exports import is_resaved
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.sources import Source
from zoobench_duck.runner.catalog import SqlCatalog, Step, read_sql_files
from zoobench_duck.runner.database import Row
from zoobench_duck.runner.runner import CheckError, Runner
from zoobench_duck.session import inputs, parameters
from zoobench_duck.session.checks import format_check_error
from zoobench_duck.session.runs import CampaignRuns, find_runs
from zoobench_duck.storage.cache import Cache
from zoobench_duck.storage.hashes import BackgroundHasher, InputVersions
from zoobench_duck.storage.temporary import create_temporary_directory

__all__ = ["CampaignSession", "Row", "is_raw"]

FILE_TABLES = frozenset({"raw_target_lines", "raw_vote_lines", "raw_run_lines"})
"""The tables that hold input files' rows. Built without their files, they would be empty."""


def is_raw(table: str) -> bool:
    """Return whether `table` can hold logins, and so must never be stored or shown."""
    return table.startswith("raw_")


class CampaignSession:
    def __init__(self, campaign: Campaign, options: Options, command: str = "") -> None:
        """Start to hash the inputs and to connect.

        `command` adds the tables of sql/command/COMMAND/. It is "freeze" for a frozen campaign that is being written.
        """
        self.campaign = campaign
        self.options = options
        self._command = command
        self.is_pool = command == "prepare"
        self.runs_checks = command != "init"  # the checks are about the cohort, which init does not know
        self.cache = _open_cache(options)
        self.versions = InputVersions()
        self.hasher = inputs.start_hashing(campaign, self.cache, self.versions)
        self.sources: dict[str, list[Source]] = {}
        """What DuckDB scanned, for each table that was loaded from files."""
        self.files_by_role: dict[str, Sequence[InputFile]] = {}
        """The input files, by the name that a check's `file` column gives them."""
        self._empty_table_causes: dict[str, str] | None = None
        catalog = SqlCatalog(read_sql_files(installed.SQL_DIRECTORY), parameters.select_alternatives(campaign, command))
        context = parameters.build_template_context(campaign) | {"list_dependent_steps": self._list_dependent_steps}
        with ExitStack() as stack:
            self.temporary_directory = stack.enter_context(create_temporary_directory())
            spill_directory = self.temporary_directory / "spill"
            self.runner = Runner(catalog, context, options, spill_directory, self._get_comment_suffix)
            self.database = self.runner.database
            stack.callback(self.database.close)
            self._bind_settings()
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self.close()
        if error is None or isinstance(error, InputError):  # a file that is being saved can also look damaged
            self.versions.require_unchanged()

    @cached_property
    def vote_files(self) -> list[InputFile]:
        return inputs.open_vote_files(self.campaign)

    @cached_property
    def runs(self) -> CampaignRuns:
        return find_runs(self.campaign, self.versions)

    def start_hashing(self, paths: Sequence[Path]) -> BackgroundHasher:
        return BackgroundHasher(paths, self.cache, self.versions)

    def compute_fingerprint(self) -> Fingerprint:
        """Wait for the input files' hashes, and return the campaign's fingerprint."""
        return compute_fingerprint(self.campaign, self.hasher.wait_for_hashes())

    def list_missing_tables(self, *tables: str) -> set[str]:
        """Return those of `tables`, and of the tables that they and their checks read, that are not built yet."""
        return {step.name for step in self.runner.plan_steps(*tables, with_checks=self.runs_checks)}

    def build_tables(self, *tables: str, force_checks: bool = False) -> None:
        """Build and check `tables`. Call `loading.load_inputs` first if they may need an input file."""
        missing = self.list_missing_tables(*tables)
        if not missing:
            return
        if unloaded := missing & FILE_TABLES:
            raise RuntimeError(f"{tables} need {sorted(unloaded)}. Call load_inputs first.")
        self.fetch_empty_tables()  # the tables' comments quote the causes
        try:
            self.runner.build_tables(*tables, with_checks=self.runs_checks or force_checks)
        except CheckError as error:
            settings_path = self.campaign.directory / CAMPAIGN_FILE
            raise format_check_error(error.problems, self.files_by_role, settings_path) from None
        self.versions.require_unchanged()

    def fetch_table(self, table: str) -> list[Row]:
        self.build_tables(table)
        return self.runner.fetch_table(table)

    def fetch_empty_tables(self) -> dict[str, str]:
        """Return why each table that does not apply to this campaign is empty, by its name."""
        if self._empty_table_causes is None:
            self.runner.build_tables("empty_tables")
            self._empty_table_causes = {row["name"]: row["cause"] for row in self.runner.fetch_table("empty_tables")}
        return self._empty_table_causes

    def fetch_rows(self, sql: str) -> list[Row]:
        """Run a query whose tables are already built."""
        return self.database.fetch_rows(sql)

    def fetch_json(self, table: str) -> msgspec.Raw:
        """Return the rows as a JSON list that DuckDB encodes, which avoids a Python object for each row."""
        self.build_tables(table)
        self.database.execute(f"select encode(to_json(t)::varchar) from {table} as t")
        batches = [b",".join(text for (text,) in batch) for batch in self.database.fetch_batches()]
        return msgspec.Raw(b"[" + b",".join(batches) + b"]")

    def bind_json(self, name: str, value: Any) -> None:
        self.runner.bind_json(name, value)

    def has_table(self, table: str) -> bool:
        """Return whether sql/ defines `table` for this campaign and command."""
        return table in self.runner.catalog.tables

    def resolve_table_name(self, name: str) -> str:
        """Return a user's `name` in lower case. Raise InputError if it is unknown or raw."""
        public_tables = sorted(table for table in self.runner.catalog.tables if not is_raw(table))
        if name.lower() not in public_tables:
            raise InputError(f"there is no table {name}. The tables are: {', '.join(public_tables)}.")
        return name.lower()

    def get_executed_sql(self, *tables: str) -> dict[str, str]:
        """Return the SQL of each file of macros, and of each file that ran to build `tables`."""
        history = self.runner.history
        steps = self.runner.plan_steps(*tables, existing=())
        return self.runner.macros | {step.file: history[step.file] for step in steps if step.file in history}

    def drop_tables(self, *tables: str) -> None:
        self.runner.drop_tables(*tables)

    def drop_raw_tables(self) -> None:
        self.drop_tables(*filter(is_raw, self.runner.built))

    def switch_task(self, campaign: Campaign) -> None:
        """Continue with `campaign`, which differs only in its workflow and task, without rereading the export."""
        self.campaign = campaign
        self.runner.invalidate_tables("raw_cells")
        self._bind_settings()

    def _bind_settings(self) -> None:
        may_lack_trailing_zeros = bool(self.campaign.settings.votes.versions) and any(map(is_resaved, self.vote_files))
        parameters.bind_settings(self.runner, self.campaign, self.options, self._command, may_lack_trailing_zeros)

    def _list_dependent_steps(self, source: str, table: str, fixed_tables: Sequence[str]) -> list[Step]:
        """Return the steps behind `table` that read `source`, directly or not, but not through `fixed_tables`."""
        dependent_tables, steps = {source}, []
        for step in self.runner.plan_steps(table, existing=fixed_tables, with_checks=False):
            if dependent_tables.intersection(self.runner.list_dependencies(step.name)):
                dependent_tables.add(step.name)
                steps.append(step)
        return steps

    def _get_comment_suffix(self, table: str) -> str:
        sentences = ["Synthetic: made-up data."] if self.campaign.settings.synthetic else []
        if cause := (self._empty_table_causes or {}).get(table):
            sentences.append(f"It is empty here: {cause}.")
        return " ".join(sentences)


def _open_cache(options: Options) -> Cache | None:
    if options.uses_cache:
        return Cache.open_user_cache()
    return Cache(options.temporary_cache_directory) if options.temporary_cache_directory else None
