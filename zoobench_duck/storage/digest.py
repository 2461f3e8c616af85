"""The SHA-256 of a file."""

import hashlib
from collections.abc import Callable
from pathlib import Path

BUFFER_BYTES = 8 << 20


def compute_sha256(path: Path, on_read: Callable[[int], None] = lambda byte_count: None) -> str:
    """Return the hexadecimal SHA-256 of `path`, and call `on_read` with the size of each block read.

    The large buffer means that this rarely waits for other threads to release the GIL.
    """
    digest = hashlib.sha256()
    buffer = memoryview(bytearray(min(BUFFER_BYTES, path.stat().st_size + 1)))
    with path.open("rb", buffering=0) as file:
        while byte_count := file.readinto(buffer):
            digest.update(buffer[:byte_count])
            on_read(byte_count)
    return digest.hexdigest()
