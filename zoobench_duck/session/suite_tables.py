"""Run the SQL of sql/command/suite/, which reads no file: its input is the campaigns' comparisons."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

from zoobench_duck import installed
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.options import Options
from zoobench_duck.runner.catalog import SqlCatalog, read_sql_files
from zoobench_duck.runner.database import Row
from zoobench_duck.runner.runner import Runner
from zoobench_duck.session.parameters import build_template_context, select_alternatives
from zoobench_duck.storage.temporary import create_temporary_directory


def fetch_suite_tables(member: Campaign, variables: Mapping[str, Any], tables: Sequence[str]) -> dict[str, list[Row]]:
    """Bind `variables` and return the rows of `tables`. Any `member` of the suite serves to select the macros."""
    catalog = SqlCatalog(read_sql_files(installed.SQL_DIRECTORY), select_alternatives(member, "suite"))
    with create_temporary_directory() as directory:
        runner = Runner(catalog, build_template_context(member), Options(), directory, lambda table: "")
        with closing(runner.database):
            for name, value in variables.items():
                runner.bind_json(name, value)
            runner.build_tables(*tables)
            return {table: runner.fetch_table(table) for table in tables}
