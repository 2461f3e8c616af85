from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.commands.sql import build_script
lazy from zoobench_duck.config.campaign import load_campaign


@click.command("sql", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
@click.argument("table", default="baselines")
@options.max_crowd
@options.output_directory
@options.threads
@options.memory_limit
def run_sql(
    name: str, table: str, max_crowd: int, output_directory: Path | None, threads: int | None, memory_limit: str | None
) -> str:
    """Print a script for the DuckDB shell. It ends with TABLE (default: baselines).

    Example: zoobench-duck sql gravityspy > baselines.sql
    """
    campaign = load_campaign(name, output_directory)
    return build_script(campaign, options.build_options(threads, memory_limit, max_crowd), table)
