"""The on-disk cache, shared between commands.

An entry is a file named after its key and the SHA-256 of its content. Any error in an entry or in the cache directory
is a cache miss, and the caller recomputes the value.
"""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Self

import msgspec
from platformdirs import user_cache_path

MAX_CACHE_BYTES = 2_000_000_000
MAX_ENTRY_COUNT = 2000
ENTRY_SUFFIX = ".zoobench-cache"
PARTIAL_ENTRY_PREFIX = "unfinished-"
WRITE_TIMEOUT_SECONDS = 3600
"""A partial entry older than this was left by a process that terminated while writing it."""
BUFFER_BYTES = 1 << 16


def compute_cache_key(kind: str, *parts: object) -> str:
    return f"{kind}-{hashlib.sha256(msgspec.json.encode(parts)).hexdigest()}"


@dataclass(frozen=True)
class Cache:
    directory: Path

    @classmethod
    def open_user_cache(cls) -> Self:
        directory = os.environ.get("ZOOBENCH_CACHE")
        return cls(Path(directory).expanduser() if directory else user_cache_path("zoobench-duck", appauthor=False))

    def has_key_prefix(self, prefix: str) -> bool:
        return bool(self._list_entries(prefix))

    def load_entry(self, key: str, stream: IO[bytes]) -> bool:
        """Copy the entry for `key` to `stream`, so that later eviction cannot affect the caller.

        Return False if it is missing or fails its SHA-256 or owner check.
        """
        for entry in self._list_entries(f"{key}."):
            with suppress(OSError), entry.open("rb") as file:
                stream.seek(0)
                stream.truncate()
                if _is_owned_by_user(file) and entry.name == _format_entry_name(key, _copy_and_hash(file, stream)):
                    with suppress(OSError):
                        entry.touch()  # eviction is least recently used first
                    return True
                entry.unlink()
        return False

    def store_entry(self, key: str, stream: IO[bytes]) -> None:
        """Store the content of `stream` under `key`, atomically and readable only by the current user."""
        with suppress(OSError):
            if stream.seek(0, os.SEEK_END) > MAX_CACHE_BYTES:
                return
            stream.seek(0)
            self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor, partial_path = mkstemp(ENTRY_SUFFIX, PARTIAL_ENTRY_PREFIX, self.directory)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    digest = _copy_and_hash(stream, file)
                Path(partial_path).replace(self.directory / _format_entry_name(key, digest))
            finally:
                Path(partial_path).unlink(missing_ok=True)
            self._evict_entries()

    def _list_entries(self, prefix: str) -> list[Path]:
        """List the entries whose names start with `prefix`. The directory may also contain unrelated files."""
        try:
            names = [path.name for path in self.directory.iterdir()]
        except OSError:
            return []
        return [self.directory / name for name in names if name.startswith(prefix) and name.endswith(ENTRY_SUFFIX)]

    def _evict_entries(self) -> None:
        stat_results = {}
        for entry in self._list_entries(""):
            with suppress(OSError):  # another process may have removed it
                stat_results[entry] = entry.stat()
        total_bytes = 0
        newest_first = sorted(stat_results, key=lambda entry: stat_results[entry].st_mtime_ns, reverse=True)
        for entry_count, entry in enumerate(newest_first, 1):
            stat_result = stat_results[entry]
            total_bytes += stat_result.st_size
            is_abandoned = (
                entry.name.startswith(PARTIAL_ENTRY_PREFIX)
                and time.time() - stat_result.st_mtime > WRITE_TIMEOUT_SECONDS
            )
            if total_bytes > MAX_CACHE_BYTES or entry_count > MAX_ENTRY_COUNT or is_abandoned:
                with suppress(OSError):
                    entry.unlink()


def _format_entry_name(key: str, digest: str) -> str:
    return f"{key}.{digest}{ENTRY_SUFFIX}"


def _is_owned_by_user(file: IO[bytes]) -> bool:
    """Return whether the current user owns `file`. In a shared directory, another user could forge an entry."""
    return not hasattr(os, "getuid") or os.fstat(file.fileno()).st_uid == os.getuid()


def _copy_and_hash(source: IO[bytes], destination: IO[bytes]) -> str:
    """Copy `source` to `destination`, and return the SHA-256 of the copied bytes."""
    digest = hashlib.sha256()
    while block := source.read(BUFFER_BYTES):
        digest.update(block)
        destination.write(block)
    destination.flush()
    return digest.hexdigest()
