from pathlib import Path

import click

from zoobench_duck.cli import options
from zoobench_duck.cli.running import Command
lazy from zoobench_duck.commands.prepare.command import prepare_cohort
lazy from zoobench_duck.config.campaign import load_campaign


@click.command("prepare", cls=Command)
@click.argument("pool")
@click.option(
    "--out",
    "output_directory",
    type=options.PATH,
    metavar="DIR",
    required=True,
    help="The directory for results: the frozen campaign.",
)
@click.option("--replace", is_flag=True, help="Replace a frozen campaign there that differs.")
@options.threads
@options.memory_limit
def run_prepare(pool: str, output_directory: Path, replace: bool, threads: int | None, memory_limit: str | None) -> str:
    """Draw a cohort from POOL, have it reviewed, and freeze it.

    POOL is a campaign over a whole export, with a [selection]. Run it again after each review.

    Example: zoobench-duck prepare my-pool --out my-benchmark
    """
    return prepare_cohort(load_campaign(pool), output_directory, replace, options.build_options(threads, memory_limit))
