"""Read an input file as a decompressed byte stream, and enforce the size limits."""

import glob
import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZipFile

lazy from xopen import xopen  # it imports four decompression libraries, and most files need none

from zoobench_duck import progress
from zoobench_duck.errors import InputError

BLOCK_BYTES = 1 << 16
MAX_ROW_BYTES = 64_000_000
MAX_DECOMPRESSED_BYTES = 200_000_000_000
MAX_ROW_COUNT = 200_000_000
MAX_RUN_ROW_COUNT = 10_000_000
MAX_COLUMN_COUNT = 20_000
MAX_COMPRESSION_RATIO = 500
MIN_DECOMPRESSION_LIMIT_BYTES = 1_000_000_000
FORMATS_BY_MAGIC_BYTES = {
    b"\x1f\x8b": "gzip",
    b"\x28\xb5\x2f\xfd": "zstd",
    **{bytes([0x50 + variant]) + b"\x2a\x4d\x18": "zstd" for variant in range(16)},  # skippable frames
    b"\xfd7zXZ": "xz",
    b"PK\3\4": "zip",
    b"PAR1": "parquet",
    **{b"BZh%d" % level: "bz2" for level in range(1, 10)},
}
DECOMPRESSION_LIBRARIES = ("zip", "zstd", "lzma", "isal", "zlib", "xml", "openpyxl")
ZIP_METHODS = (0, 8, 12, 14)  # stored, deflate, bzip2 and LZMA


def escape_glob(path: Path) -> str:
    """Return the absolute `path` with glob characters escaped. DuckDB would otherwise read a1.csv for a[1].csv."""
    return glob.escape(str(path.absolute()))


def detect_compression(path: Path) -> str:
    """Detect the compression from the magic bytes. The suffix is unreliable: Zooniverse serves gzip as .csv."""
    with path.open("rb") as file:
        prefix = file.read(5)
    return next((name for magic, name in FORMATS_BY_MAGIC_BYTES.items() if prefix.startswith(magic)), "none")


def compute_decompression_limit(path: Path) -> int:
    return min(MAX_DECOMPRESSED_BYTES, max(MIN_DECOMPRESSION_LIMIT_BYTES, MAX_COMPRESSION_RATIO * path.stat().st_size))


def require_row_count(path: Path, row_count: int, max_row_count: int) -> None:
    if row_count > max_row_count:
        raise InputError(f"{path} is over the limit of {max_row_count:,} rows. Keep only the rows that are needed.")


@contextmanager
def convert_decompression_errors(path: Path) -> Iterator[None]:
    """Convert each decompression library's exceptions for a truncated or corrupt file to InputError."""
    try:
        yield
    except Exception as error:
        library = type(error).__module__.lower()
        is_from_library = any(name in library for name in DECOMPRESSION_LIBRARIES)
        is_bad_stream = isinstance(error, EOFError | zlib.error) or (isinstance(error, OSError) and not error.errno)
        if is_from_library or is_bad_stream:
            raise InputError(f"{path}: the file is truncated or damaged. Download or save it again.") from None
        raise


@contextmanager
def open_decompressed(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        size = path.stat().st_size or 1
        stack.enter_context(
            progress.track_activity(f"Reading {path.name}", lambda: 1 if file.closed else file.tell() / size)
        )
        stack.enter_context(convert_decompression_errors(path))
        compression = detect_compression(path)
        if compression == "none":
            yield file
        elif compression == "zip":
            yield _open_zip_member(path, ZipFile(file))
        else:
            # A file opened by descriptor has no name, so xopen detects the format from the magic bytes only.
            unnamed_file = stack.enter_context(open(file.fileno(), "rb", closefd=False))
            yield stack.enter_context(
                xopen(unnamed_file, "rb", threads=0, format="zst" if compression == "zstd" else None)
            )


def _open_zip_member(path: Path, archive: ZipFile) -> IO[bytes]:
    tables = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith((".csv", ".tsv")) and "__MACOSX" not in member.filename
    ]
    if len(tables) != 1 or tables[0].flag_bits & 1 or tables[0].compress_type not in ZIP_METHODS:
        raise InputError(
            f"{path}: a zip archive must contain one CSV file, with no password and a standard compression method;"
            f" this one contains {len(tables)}. Extract it, and specify the file to read."
        )
    return io.BufferedReader(archive.open(tables[0]), BLOCK_BYTES)  # type: ignore[type-var]


def read_blocks(path: Path) -> Iterator[bytes]:
    """Yield the decompressed content of `path` in blocks that end at line boundaries."""
    byte_count = 0
    max_bytes = compute_decompression_limit(path)
    with open_decompressed(path) as stream:
        while block := stream.read(BLOCK_BYTES):
            rest_of_line = stream.readline(MAX_ROW_BYTES)
            block += rest_of_line
            if b"\0" in block:
                raise InputError(
                    f"{path}, byte {byte_count + block.index(0):,}: a NUL byte, so the file is damaged or is"
                    ' not UTF-8 text. Download it again, or save it as "CSV UTF-8".'
                )
            if len(rest_of_line) == MAX_ROW_BYTES and b"\r" not in rest_of_line:
                raise InputError(f"{path}, byte {byte_count:,}: a row is over the limit of 64 MB. Remove it.")
            byte_count += len(block)
            if byte_count > max_bytes:
                raise InputError(f"{path} decompresses to over its limit of {max_bytes:,} bytes. Decompress it first.")
            yield block
