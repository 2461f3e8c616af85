from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.commands.verify import verify_results
lazy from zoobench_duck.config.suite import load_campaign_or_suite


@click.command("verify", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
@options.output_directory
@options.threads
@options.memory_limit
def run_verify(name: str, output_directory: Path | None, threads: int | None, memory_limit: str | None) -> str:
    """Check the saved results against the inputs, and frozen files against their hashes.

    Example: zoobench-duck verify gravityspy
    """
    campaign_or_suite = load_campaign_or_suite(name, output_directory)
    result = verify_results(campaign_or_suite, options.build_options(threads, memory_limit), print_partial=click.echo)
    return result.format_text("table")
