"""The command line. Each module parses one command's arguments, calls commands/, and prints.

They import commands/ lazily, so that running one command does not load the others' libraries.
"""

import atexit
import gc
import io
import os
import signal
import sys

import click

from zoobench_duck import __version__
from zoobench_duck.cli import compare, compute, fetch, init, listing, prepare, query, report, sql, verify

COMMANDS = [
    listing.run_list,
    compute.run_compute,
    verify.run_verify,
    query.run_query,
    sql.run_sql,
    fetch.run_fetch,
    init.run_init,
    compare.run_compare,
    prepare.run_prepare,
    report.run_report,
]


class OrderedGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=OrderedGroup,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="zoobench-duck")
def cli() -> None:
    """Is this model better than the volunteers? Baselines for Zooniverse benchmarks.

    CAMPAIGN is a directory with a campaign.toml, or a name that `list` shows. For compute, verify,
    compare, query, report and fetch it may be a suite: a directory with a suite.toml.

    Example: zoobench-duck compute gravityspy
    """


def main() -> None:
    atexit.register(gc.freeze)  # the final garbage collection would add 25 ms to every command
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(getattr(signal, name), _exit_on_signal)
    try:
        cli(prog_name="zoobench-duck")
    except OSError as error:  # click could not print its help text
        sys.exit(f"Error: cannot write: {error.strerror}. Check the disk's free space.")
    finally:
        _discard_unwritable_output()


def _exit_on_signal(signal_number: int, _frame: object) -> None:
    """Unwind the stack, as Ctrl-C does, so that temporary directories and partial files are removed."""
    raise SystemExit(128 + signal_number)


def _discard_unwritable_output() -> None:
    """Otherwise Python would flush stdout again at exit, and print a traceback."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
