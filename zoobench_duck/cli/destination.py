"""Where a command's output goes, and in which format: what --format, --json and -o resolve to."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import click

from zoobench_duck.commands.output_paths import require_safe_output, resolve_output_format
from zoobench_duck.commands.result import CommandResult
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import UsageError
from zoobench_duck.storage.atomic import encode_json, open_atomic_path


@dataclass(frozen=True)
class Destination:
    output_format: str
    path: Path | None
    """None means stdout."""

    def emit_result(self, result: CommandResult) -> str | None:
        """Print the warnings. Write `result` to `path` or, without one, return it as text to print."""
        for warning in result.warnings:
            click.echo(warning, err=True)
        if self.output_format == "json":
            text = encode_json(result.value).decode().rstrip()
        else:
            text = result.format_text(self.output_format).rstrip("\n")
        if not self.path:
            return text
        with self.open_stream() as stream:
            stream.write(text + "\n")
        return None

    @contextmanager
    def open_stream(self) -> Iterator[TextIO]:
        if self.path:
            with open_atomic_path(self.path) as path, path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
        else:
            yield sys.stdout
            sys.stdout.flush()


def resolve_destination(
    campaign_or_suite: Campaign | Suite,
    formats: Sequence[str],
    output_format: str | None,
    as_json: bool,
    path: Path | None,
) -> Destination:
    if as_json and output_format not in (None, "json"):
        raise UsageError(f"--json conflicts with --format {output_format}. Remove one.")
    output_format = resolve_output_format(formats, "json" if as_json else output_format, path)
    if path:
        require_safe_output(campaign_or_suite, path)
    return Destination(output_format, path)
