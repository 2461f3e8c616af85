"""The options that several commands share, each defined once."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from zoobench_duck.cli.running import has_terminal
from zoobench_duck.options import MAX_CROWD_SIZE, Options

PATH = click.Path(path_type=Path)
output_directory = click.option(
    "--out", "output_directory", type=PATH, metavar="DIR", help="The directory for results (default: the campaign's)."
)
threads = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="Threads for DuckDB (default: all cores)."
)
memory_limit = click.option(
    "--memory-limit", metavar="SIZE", help="Memory to aim for, such as 1GB; the rest spills to disk."
)
max_crowd = click.option(
    "--max-crowd",
    type=click.IntRange(1, MAX_CROWD_SIZE),
    default=Options.max_crowd,
    metavar="K",
    help=f"Take the crowd curve up to K volunteers (default {Options.max_crowd}, at most {MAX_CROWD_SIZE}).",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
output_file = click.option(
    "-o",
    "--output",
    "path",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Write to this file instead of printing.",
)


def build_format_option[Function: Callable[..., Any]](formats: Sequence[str]) -> Callable[[Function], Function]:
    default = "by the ending of -o, else table" if "table" in formats else "by the ending of -o"
    return click.option("--format", "output_format", type=click.Choice(formats), help=f"Default: {default}.")


def build_options(threads: int | None, memory_limit: str | None, max_crowd: int = Options.max_crowd) -> Options:
    return Options(threads, memory_limit, max_crowd, shows_progress=has_terminal())
