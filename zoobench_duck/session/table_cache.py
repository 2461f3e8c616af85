"""Store tables in the cache and attach them again, under keys that cover all that they depend on."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import duckdb
import msgspec

from zoobench_duck import installed
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.fingerprint import Fingerprint
from zoobench_duck.readers import streams
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.runner.runner import ExportPlan, Runner
from zoobench_duck.runner.templates import list_referenced_variables
from zoobench_duck.storage.cache import Cache, compute_cache_key
from zoobench_duck.storage.hashes import BackgroundHasher

MIN_CACHED_BYTES = 2_000_000
"""Parsing a smaller input takes about as long as loading it from the cache."""
COMPRESSION_RATIO = 10
SALT_BYTES = 250_000


def is_large_input(paths: Sequence[Path]) -> bool:
    estimated_bytes = 0
    for path in paths:
        is_compressed = streams.detect_compression(path) != "none"
        estimated_bytes += path.stat().st_size * (COMPRESSION_RATIO if is_compressed else 1)
    return estimated_bytes >= MIN_CACHED_BYTES


@dataclass(frozen=True)
class RowCacheEntry:
    """Tables that are built from the rows of some files, and their entry in a cache."""

    cache: Cache
    runner: Runner
    tables: Sequence[str]
    files: Sequence[InputFile]
    hasher: BackgroundHasher
    path: Path
    """The path of the runner's private copy of the entry."""

    def load_tables(self) -> bool:
        if not self.hasher.may_be_cached(file.path for file in self.files):
            return False
        return attach_entry(self.cache, self._compute_key(), self.runner, self.path)

    def store_tables(self) -> None:
        self.path.unlink(missing_ok=True)
        with suppress(duckdb.Error):  # the temporary directory is full
            self.runner.export_tables(self.path, ExportPlan(self.tables))
            store_file(self.cache, self._compute_key(), self.path)
            self.runner.attach_tables(self.path)  # its rows are compressed, and take a tenth of the memory

    def _compute_key(self) -> str:
        """Hash the program, the files' hashes and layouts, and only those settings that the tables' SQL reads."""
        runner, hashes = self.runner, self.hasher.wait_for_hashes()
        sql = [runner.render_step(step) for step in runner.plan_steps(*self.tables, existing=())]
        settings = {name: runner.variables.get(name) for name in list_referenced_variables("".join(sql))}
        layouts = [
            (file.format, file.delimiter, file.title_row_count, file.sheets, dict(file.columns)) for file in self.files
        ]
        return compute_cache_key(
            "rows", _describe_program(runner), sql, settings, layouts, [hashes[file.path] for file in self.files]
        )


def compute_campaign_key(runner: Runner, campaign: Campaign, fingerprint: Fingerprint) -> str:
    settings = msgspec.structs.replace(campaign.settings, runs=[])
    frozen_state = (campaign.draw is not None, campaign.has_row_order)
    return compute_cache_key(
        "campaign", _describe_program(runner), campaign.name, settings, frozen_state, fingerprint.value
    )


def attach_entry(cache: Cache, key: str, runner: Runner, path: Path, only_new: bool = False) -> bool:
    """Copy the entry for `key` to `path`, and attach its tables to `runner`. Return False on a cache miss."""
    with suppress(OSError):
        with path.open("wb") as copy:
            is_hit = cache.load_entry(key, copy)
        if is_hit:
            runner.attach_tables(path, only_new)
            return True
    path.unlink(missing_ok=True)
    return False


def store_file(cache: Cache, key: str, path: Path) -> None:
    with path.open("rb") as file:
        cache.store_entry(key, file)


def compute_login_salt(files: Sequence[InputFile]) -> str:
    """Derive the salt for login hashes from `files`. It is not stored, so testing a guess needs the vote files."""
    digest = hashlib.sha256(b"salt")
    for file in files:
        with file.path.open("rb") as stream:
            digest.update(stream.read(SALT_BYTES))
    return digest.hexdigest()


def _describe_program(runner: Runner) -> tuple[object, ...]:
    return duckdb.__version__, _hash_python_sources(), runner.catalog.texts


@cache
def _hash_python_sources() -> str:
    """Two clones can differ and have the same version number."""
    digest = hashlib.sha256()
    for path in sorted(installed.PACKAGE_DIRECTORY.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
