"""Private temporary directories. Each is locked while in use, so a later process can remove abandoned ones."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SYSTEM_PREFIX = "zoobench-scratch-"
"""The name prefix of a directory in TMPDIR. It holds copies of inputs, which can contain logins."""
OUTPUT_SUFFIX = ".zoobench-tmp"
"""The name suffix of a hidden directory beside an output file."""

if sys.platform == "win32":

    def lock_directory(directory: Path) -> int | None:
        """Hold a file open in `directory`: Windows lets no other process delete an open file."""
        with suppress(OSError):
            (directory / "in-use").unlink(missing_ok=True)
            return os.open(directory / "in-use", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        return None

else:
    import fcntl

    def lock_directory(directory: Path) -> int | None:
        """Return a descriptor that locks `directory` until this process exits, or None if it is locked or a link."""
        try:
            descriptor = os.open(directory, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            return None
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        except OSError:  # the file system has no locks, so a non-empty directory may be in use
            if not directory.is_dir() or any(directory.iterdir()):
                os.close(descriptor)
                return None
        return descriptor


@contextmanager
def create_temporary_directory(parent: Path | None = None) -> Iterator[Path]:
    """Yield a new directory in `parent` (default: TMPDIR), and remove it on exit."""
    remove_abandoned_directories(parent)
    directory, descriptor = _create_locked_directory(parent)
    try:
        yield directory
    finally:
        remove_locked_directory(directory, descriptor)


def remove_abandoned_directories(parent: Path | None = None) -> None:
    """Remove the temporary directories that killed processes left in `parent` (default: TMPDIR)."""
    paths = parent.glob(f".*{OUTPUT_SUFFIX}") if parent else Path(tempfile.gettempdir()).glob(f"{SYSTEM_PREFIX}*")
    for path in paths:
        descriptor = lock_directory(path)
        if descriptor is not None:
            with suppress(OSError):
                path.unlink()  # earlier releases left plain files with this suffix
            remove_locked_directory(path, descriptor)


def remove_locked_directory(directory: Path, descriptor: int) -> None:
    shutil.rmtree(directory, ignore_errors=True)
    os.close(descriptor)
    with suppress(OSError):
        directory.rmdir()  # Windows releases the lock file only now


def _create_locked_directory(parent: Path | None) -> tuple[Path, int]:
    while True:
        name = tempfile.mkdtemp(OUTPUT_SUFFIX, ".", parent) if parent else tempfile.mkdtemp(prefix=SYSTEM_PREFIX)
        directory = Path(name)
        descriptor = lock_directory(directory)
        if descriptor is None:  # between the two calls, another process locked it to remove it as abandoned
            continue
        if directory.exists():
            return directory, descriptor
        os.close(descriptor)
