"""What every command has in common: a progress bar while it runs, and one message if it fails."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

import click
lazy from rich.console import Console
lazy from rich.markup import escape
lazy from rich.progress import Progress

from zoobench_duck import progress
from zoobench_duck.errors import InputError, UsageError, convert_os_error
from zoobench_duck.storage.temporary import remove_abandoned_directories
lazy from zoobench_duck.output.formatting import sanitize_lines

PROGRESS_DELAY_SECONDS = 2.0
POLL_INTERVAL_SECONDS = 0.1


class Command(click.Command):
    """Its callback returns the text to print, if any, so that the progress bar is removed first."""

    def invoke(self, ctx: click.Context) -> None:
        try:
            remove_abandoned_directories()
            with _show_progress():
                text = super().invoke(ctx)
            if text:
                click.echo(text)
        except UsageError as error:
            raise click.UsageError(sanitize_lines(error), ctx) from None
        except InputError as error:
            raise click.ClickException(sanitize_lines(error)) from None
        except BrokenPipeError:
            raise  # click exits silently, as `| head` expects
        except OSError as error:
            raise click.ClickException(sanitize_lines(convert_os_error(error))) from None


def has_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def _show_progress() -> Iterator[None]:
    finished = Event()
    thread = Thread(target=_draw_progress, args=[finished], daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _draw_progress(finished: Event) -> None:
    if not has_terminal() or finished.wait(PROGRESS_DELAY_SECONDS):
        return
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("Working", total=1)
    while not finished.is_set():
        if activity := progress.get_latest_activity():
            fraction = min(max(activity.get_fraction_complete(), 0), 0.99)
            bar.update(task, description=escape(activity.label), completed=fraction)
            bar.start()
        else:
            bar.stop()  # so that a prompt stays visible
        finished.wait(POLL_INTERVAL_SECONDS)
    bar.stop()
