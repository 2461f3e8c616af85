"""User-facing errors. Each has one message, with the cause and the remedy."""

from collections.abc import Sequence
from difflib import get_close_matches

MAX_NAMED_CAUSES = 10


class InputError(Exception):
    """A file or setting cannot be used."""


class StaleResultError(InputError):
    """baselines.json is missing, or does not match the campaign's current inputs."""


class ColumnMappingError(InputError):
    """A file's columns have other names than expected. `init` gives another remedy than campaign.toml's."""

    def __init__(self, message_start: str, remedy: str = "set columns to match") -> None:
        super().__init__(f"{message_start} {remedy}.")
        self.message_start = message_start


class UsageError(InputError):
    """A command's arguments do not go together. On the command line it exits with status 2."""


def convert_os_error(error: OSError) -> InputError:
    cause = f"{error.filename or 'cannot write'}: {error.strerror or error}"
    return InputError(f"{cause}. Check the path, its permissions and the disk's free space.")


def join_causes(causes: Sequence[str]) -> str:
    """Join the first MAX_NAMED_CAUSES with semicolons, and count the rest."""
    joined, omitted = "; ".join(causes[:MAX_NAMED_CAUSES]), causes[MAX_NAMED_CAUSES:]
    return f"{joined}; and {len(omitted):,} more" if omitted else joined


def suggest_name(name: str, known_names: list[str]) -> str:
    matches = get_close_matches(name, known_names, n=1) or get_close_matches(name.lower(), known_names, n=1)
    if matches:
        return f' Did you mean "{matches[0]}"?'
    return f" Known: {', '.join(known_names) or 'none'}."
