"""Write a file so that a crash, a full disk or a concurrent command leaves its earlier version intact."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from zoobench_duck.storage.temporary import create_temporary_directory

DEVICE_DIRECTORIES = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@contextmanager
def open_atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path, whose content replaces that of `path` unless the block raises.

    If `path` is a symbolic link, a pipe or a device, it is preserved, and the content is written through it.
    """
    if path.absolute().parent in DEVICE_DIRECTORIES or (path.exists() and not path.is_file()):
        with create_temporary_directory() as directory:
            yield directory / path.name
            with (directory / path.name).open("rb") as source, path.open("ab") as stream:
                shutil.copyfileobj(source, stream)
        return
    destination = path.resolve() if path.is_symlink() else path
    destination.parent.mkdir(parents=True, exist_ok=True)
    with create_temporary_directory(destination.parent) as directory:
        temporary_path = directory / destination.name
        yield temporary_path
        flush_to_disk(temporary_path)
        replace_file(temporary_path, destination)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def replace_file(source: Path, destination: Path) -> None:
    """Rename `source` to `destination`, keeping the permissions of any file that it replaces."""
    if destination.exists():
        shutil.copymode(destination, source)
    source.replace(destination)


def write_file_atomically(path: Path, content: bytes) -> None:
    with open_atomic_path(path) as temporary_path:
        temporary_path.write_bytes(content)


def write_unless_read_only(write: Callable[[], None]) -> bool:
    """Call `write`. Return False on EACCES, EPERM or EROFS, and re-raise any other OSError."""
    try:
        write()
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise
        return False
    return True


def encode_json(value: object) -> bytes:
    """Encode `value` in the format of every JSON output: indented UTF-8 with a trailing newline."""
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"
