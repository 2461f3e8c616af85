"""Hash input files on a background thread while the caller reads them, and detect concurrent modification."""

import io
import os
import time
from collections.abc import Collection, Iterable
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from zoobench_duck import progress
from zoobench_duck.errors import InputError
from zoobench_duck.storage.cache import Cache, compute_cache_key
from zoobench_duck.storage.digest import compute_sha256

MIN_CACHED_HASH_BYTES = 8_000_000
"""A smaller file is always hashed, which takes a few milliseconds."""
NANOSECONDS_PER_SECOND = 10**9


class FileSignature(NamedTuple):
    """The stat fields that identify a version of a file. A program can reset its mtime, but not its ctime."""

    size: int
    device: int
    inode: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def from_path(cls, path: Path) -> FileSignature:
        stat_result = path.stat()
        return cls(
            stat_result.st_size,
            stat_result.st_dev,
            stat_result.st_ino,
            stat_result.st_mtime_ns,
            stat_result.st_ctime_ns,
        )

    @property
    def key(self) -> str:
        return compute_cache_key(f"hash-{self.size}", *self)

    def can_detect_edit(self) -> bool:
        """Return whether an edit now would change the signature.

        An edit in the same tick of the file system's clock as the previous edit would not.
        """
        last_change_ns = self.modified_ns if os.name == "nt" else self.changed_ns
        has_subsecond_resolution = last_change_ns % NANOSECONDS_PER_SECOND != 0
        tick_ns = NANOSECONDS_PER_SECOND // 20 if has_subsecond_resolution else 2 * NANOSECONDS_PER_SECOND
        return abs(time.time_ns() - last_change_ns) > tick_ns


class InputVersions:
    """The version of each file that a command reads. Track a file before its first read, and check after its last."""

    def __init__(self) -> None:
        self.signatures: dict[Path, FileSignature] = {}
        self._recent_hashes: dict[Path, str] = {}
        """The hashes of files modified so recently that another edit could leave their signature unchanged."""

    def track_files(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self.signatures and path.is_file():
                self.signatures[path] = FileSignature.from_path(path)
                if not self.signatures[path].can_detect_edit():
                    self._recent_hashes[path] = compute_sha256(path)

    def untrack_files(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self.signatures.pop(path, None)
            self._recent_hashes.pop(path, None)

    def require_unchanged(self) -> None:
        for path, signature in self.signatures.items():
            is_signature_reliable = signature.can_detect_edit()
            has_changed = not path.is_file() or FileSignature.from_path(path) != signature
            if has_changed or (path in self._recent_hashes and compute_sha256(path) != self._recent_hashes[path]):
                raise InputError(f"{path} changed while it was being read. Run the command again.")
            if is_signature_reliable:
                self._recent_hashes.pop(path, None)


class BackgroundHasher:
    def __init__(self, paths: Collection[Path], cache: Cache | None, versions: InputVersions) -> None:
        self.paths = paths
        self._cache = cache
        self._versions = versions
        versions.track_files(paths)
        self._signatures = {path: versions.signatures[path] for path in paths}
        self._hashed_byte_count = 0
        # Computed before the thread starts, since the thread adds these files to the cache.
        self._uncached_paths = {path for path, signature in self._signatures.items() if self._is_uncached(signature)}
        self._future: Future[dict[Path, str]] = Future()
        Thread(target=self._hash_files, daemon=True).start()

    def wait_for_hashes(self) -> dict[Path, str]:
        """Wait for the hashes and return them by path. Raise InputError if any tracked file has changed."""
        total_bytes = sum(signature.size for signature in self._signatures.values()) or 1
        with progress.track_activity("Checking the inputs' hashes", lambda: self._hashed_byte_count / total_bytes):
            hashes = self._future.result()
        self._versions.require_unchanged()
        return hashes

    def may_be_cached(self, paths: Iterable[Path] | None = None) -> bool:
        """Return whether the cache could have entries for `paths` (default: all).

        If not, the caller can read the files without waiting for their hashes.
        """
        return self._uncached_paths.isdisjoint(self._signatures if paths is None else paths)

    def _is_uncached(self, signature: FileSignature) -> bool:
        """Return whether the file is large and the cache has no hash for any file of its size.

        A copy of a cached file has a different signature, but the same size. A small file is hashed quickly enough to
        wait for.
        """
        if signature.size < MIN_CACHED_HASH_BYTES:
            return False
        return not self._cache or not self._cache.has_key_prefix(f"hash-{signature.size}-")

    def _hash_files(self) -> None:
        try:
            self._future.set_result(
                {path: self._hash_file(path, signature) for path, signature in self._signatures.items()}
            )
        except Exception as error:
            self._future.set_exception(error)

    def _hash_file(self, path: Path, signature: FileSignature) -> str:
        if not self._cache or signature.size < MIN_CACHED_HASH_BYTES:
            return compute_sha256(path, self._record_progress)
        cached_digest = io.BytesIO()
        if self._cache.load_entry(signature.key, cached_digest):
            return cached_digest.getvalue().decode()
        is_signature_reliable = os.name != "nt" and signature.can_detect_edit()  # Windows has no ctime
        digest = compute_sha256(path, self._record_progress)
        if is_signature_reliable and FileSignature.from_path(path) == signature:
            self._cache.store_entry(signature.key, io.BytesIO(digest.encode()))
        return digest

    def _record_progress(self, byte_count: int) -> None:
        self._hashed_byte_count += byte_count
