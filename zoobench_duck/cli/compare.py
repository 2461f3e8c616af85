from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.cli.destination import Destination, resolve_destination
lazy from zoobench_duck.commands.compare import compare_runs
lazy from zoobench_duck.config.suite import load_campaign_or_suite

FORMATS = ["table", "json", "md", "csv", "tex"]


@click.command("compare", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
@click.option("--run", "runs", metavar="NAME", multiple=True, help="Score only this run; repeat for several.")
@click.option("--pair", nargs=2, metavar="NAME NAME", help="Score these two runs, and compare them with each other.")
@options.build_format_option(FORMATS)
@options.as_json
@options.output_file
@options.max_crowd
@options.output_directory
@options.threads
@options.memory_limit
def run_compare(
    name: str,
    runs: tuple[str, ...],
    pair: tuple[str, str] | None,
    output_format: str | None,
    as_json: bool,
    path: Path | None,
    max_crowd: int,
    output_directory: Path | None,
    threads: int | None,
    memory_limit: str | None,
) -> str | None:
    """Score the models' runs against the baselines.

    A comparison of all runs is saved as comparison.json, and its tables join campaign.duckdb.

    Example: zoobench-duck compare gravityspy
    """
    campaign_or_suite = load_campaign_or_suite(name, output_directory)
    is_full_json = not runs and not pair and (as_json or output_format in (None, "json"))
    if path and is_full_json and path.resolve() == campaign_or_suite.comparison_path.resolve():
        destination = Destination("json", path)  # the same content as this command saves there
    else:
        destination = resolve_destination(campaign_or_suite, FORMATS, output_format, as_json, path)
    result = compare_runs(campaign_or_suite, options.build_options(threads, memory_limit, max_crowd), runs, pair)
    return destination.emit_result(result)
