"""What a command returns to the command line and to Python alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from zoobench_duck.results.stored_json import Result

type PrintPartial = Callable[[str], None]
"""Takes the text for the campaigns of a suite that succeeded, just before the others' errors are raised."""


@dataclass(frozen=True)
class CommandResult:
    value: Result
    """What --json prints, and what the Python function returns."""
    format_text: Callable[[str], str]
    """Formats the result in an output format such as "table" or "csv"."""
    warnings: Sequence[str] = ()
