"""Size limits for files that are read entirely into memory."""

from pathlib import Path

from zoobench_duck.errors import InputError

MAX_TEXT_BYTES = 10_000_000
"""Applies to settings, a tutorial, a field guide or a list of logins."""
MAX_IMAGE_BYTES = 500_000_000
MAX_RESULT_BYTES = 2_000_000_000
"""Applies to a stored result, the record of a draw, or a manifest."""


def read_bounded(path: Path, max_bytes: int) -> bytes:
    """Return the content of `path`. Raise InputError if it is larger than `max_bytes`, or is not a regular file."""
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path} is not a regular file. Move or delete it.")
    if size > max_bytes:
        raise InputError(
            f"{path} has {size:,} bytes, over the limit of {max_bytes:,}. Check that it is the right file."
        )
    return path.read_bytes()
