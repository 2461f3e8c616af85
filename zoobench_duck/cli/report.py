from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.commands.report import write_report
lazy from zoobench_duck.config.suite import load_campaign_or_suite
lazy from zoobench_duck.output.terminal import wrap_paragraphs

FORMATS = ["html", "md"]


@click.command("report", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
@options.build_format_option(FORMATS)
@click.option("-o", "--output", "path", type=options.PATH, help="The file to write or, for a suite, the directory.")
@options.max_crowd
@options.output_directory
@options.threads
@options.memory_limit
def run_report(
    name: str,
    output_format: str | None,
    path: Path | None,
    max_crowd: int,
    output_directory: Path | None,
    threads: int | None,
    memory_limit: str | None,
) -> str:
    """Write the campaign page (.html), the methodology note (.md) or a suite's site.

    Example: zoobench-duck report gravityspy -o page.html
    """
    campaign_or_suite = load_campaign_or_suite(name, output_directory)
    result = write_report(
        campaign_or_suite, options.build_options(threads, memory_limit, max_crowd), path, output_format
    )
    if result.warnings:
        click.echo(wrap_paragraphs(*result.warnings), err=True)
    return result.text
