from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.cli.destination import resolve_destination
lazy from zoobench_duck.commands.compute import compute_baselines
lazy from zoobench_duck.config.suite import load_campaign_or_suite

FORMATS = ["table", "json"]


@click.command("compute", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
@options.build_format_option(FORMATS)
@options.as_json
@options.output_file
@options.output_directory
@options.threads
@options.memory_limit
def run_compute(
    name: str,
    output_format: str | None,
    as_json: bool,
    path: Path | None,
    output_directory: Path | None,
    threads: int | None,
    memory_limit: str | None,
) -> str | None:
    """Print the baselines; write baselines.json and campaign.duckdb.

    Example: zoobench-duck compute gravityspy
    """
    campaign_or_suite = load_campaign_or_suite(name, output_directory)
    destination = resolve_destination(campaign_or_suite, FORMATS, output_format, as_json, path)
    print_partial = click.echo if destination.output_format == "table" and not path else None
    result = compute_baselines(campaign_or_suite, options.build_options(threads, memory_limit), print_partial)
    return destination.emit_result(result)
