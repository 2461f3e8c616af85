from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.cli.destination import resolve_destination
lazy from zoobench_duck.commands.query import open_query
lazy from zoobench_duck.config.suite import load_campaign_or_suite
lazy from zoobench_duck.output.rows import write_rows

FORMATS = ["table", "csv", "json"]


@click.command("query", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
@click.argument("sql")
@options.build_format_option(FORMATS)
@options.as_json
@options.output_file
@options.max_crowd
@options.output_directory
@options.threads
@options.memory_limit
def run_query(
    name: str,
    sql: str,
    output_format: str | None,
    as_json: bool,
    path: Path | None,
    max_crowd: int,
    output_directory: Path | None,
    threads: int | None,
    memory_limit: str | None,
) -> None:
    """Run SQL over the campaign's tables, building those that it names.

    Example: zoobench-duck query gravityspy "select * from ledger"
    """
    campaign_or_suite = load_campaign_or_suite(name, output_directory)
    destination = resolve_destination(campaign_or_suite, FORMATS, output_format, as_json, path)
    with open_query(campaign_or_suite, options.build_options(threads, memory_limit, max_crowd), sql) as result:
        for notice in result.notices:
            click.echo(notice, err=True)
        with destination.open_stream() as stream:
            write_rows(stream, destination.output_format, result.column_names, result.rows)
