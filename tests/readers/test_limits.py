"""Input over a documented limit is rejected within bounded memory and CPU time. Valid edge cases are read."""

import gzip
import json
import struct
import subprocess
from compression import zstd

import duckdb
import pytest

import zoobench_duck
from tests.conftest import CLI_COMMAND, compute_scores, run_cli, run_cli_expecting_error

MAX_HEAP_BYTES, MAX_CPU_SECONDS = 700_000_000, 20


def run_with_resource_limits(*arguments):
    resource = pytest.importorskip("resource")

    def set_resource_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_HEAP_BYTES, MAX_HEAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))

    command = [*CLI_COMMAND, *arguments, "--threads", "1"]
    return subprocess.run(command, preexec_fn=set_resource_limits, capture_output=True, text=True)


def write_gzip(path, prefix, row, row_count):
    path.write_bytes(gzip.compress(prefix) + gzip.compress(row * 1_000_000) * (row_count // 1_000_000))


def extend_sparse_file(path, size_bytes):
    with path.open("ab") as file:
        file.truncate(size_bytes)


def write_oversized_parquet(path):
    duckdb.sql("select 1 as subject_id, 'A' as answer from range(10_000_001)").write_parquet(str(path))


OVERSIZED_FILES = {
    "runs/m.json.gz": (lambda path: write_gzip(path, b"[", b"{},\n", 12_000_000), "5,000,000 opening brackets"),
    "runs/n.json.gz": (lambda path: write_gzip(path, b"[", b"0.5,\n", 90_000_000), "20,000,000 commas"),
    "runs/m.jsonl.gz": (lambda path: write_gzip(path, b"", b"{}\n", 200_000_000), "10,000,000 rows"),
    "runs/m.csv.gz": (lambda path: write_gzip(path, b"subject_id,answer\n", b"1,A\n", 200_000_000), "10,000,000 rows"),
    "runs/m.parquet": (write_oversized_parquet, "10,000,000 rows"),
    "runs/m.csv": (
        lambda path: path.write_text("subject_id,answer" + "," * 20_000),
        "20,002 columns, over the limit of 20,000",
    ),
    "campaign.toml": (lambda path: extend_sparse_file(path, 10**9), "limit of 10,000,000"),
    "baselines.json": (lambda path: extend_sparse_file(path, 3 * 10**9), "limit of 2,000,000,000"),
}


@pytest.mark.slow
@pytest.mark.parametrize("file_name", OVERSIZED_FILES)
def test_oversized_input_is_rejected_within_resource_limits(create_campaign, file_name):
    directory = create_campaign({1: ["A"]}, {1: "A"}, runs={"small": {1: "A"}})
    run_cli("compute", directory)
    write_file, expected_message = OVERSIZED_FILES[file_name]
    write_file(directory / file_name)
    process = run_with_resource_limits("compare", directory)
    assert (process.returncode, process.stderr.count("\n")) == (1, 1), process.stderr
    assert expected_message in process.stderr


def test_a_table_at_the_spreadsheet_row_limit_is_rejected(create_campaign):
    directory = create_campaign(b"subject_id,choice\n" + b"1,A\n" * 1_048_575, {1: "A"})
    assert "exactly 1,048,576 rows" in run_cli_expecting_error("compute", directory)


def test_zstandard_may_start_with_a_skippable_frame(create_campaign):
    skippable_frame = struct.pack("<II", 0x184D2A50, 4) + b"\0\0\0\0"
    votes = skippable_frame + zstd.compress(b"subject_id,choice\n1,A\n1,B\n")
    assert compute_scores(create_campaign(votes, {1: "A"})).average_volunteer == 0.5


@pytest.mark.slow
def test_a_response_may_end_with_a_lone_surrogate(create_campaign):
    directory = create_campaign({1: ["A"]}, {1: "A"}, suffix_toml="[[runs]]\nfile = 'm.jsonl'\nextract = 'ANSWER: (.)'")
    (directory / "m.jsonl").write_text(json.dumps({"subject_id": 1, "answer": "ANSWER: A \ud83d"}))
    run_cli("compute", directory)
    assert zoobench_duck.compare(directory)["models"][0]["score"] == 1
