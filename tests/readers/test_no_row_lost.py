"""No row is lost, though DuckDB's parallel reader drops the rest of a file if a chunk starts with an irregular row."""

import itertools
import random
from typing import NamedTuple

import duckdb
import pytest

import zoobench_duck
from tests import exports
from tests.conftest import compute_scores, run_cli, run_cli_expecting_error
from tests.exports import build_row
from zoobench_duck import InputError
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options
from zoobench_duck.readers import sources, streams
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.loading import load_inputs

CHUNK_BYTES = 2000
HEADER = "subject_id,choice,note\n"


class IrregularRow(NamedTuple):
    text: str
    row_count: int | None
    """The number of rows that `text` parses to, or None if the file must be rejected."""


IRREGULAR_ROWS = {
    "CRLF": IrregularRow("1,B,x\r\n", row_count=1),
    "CR": IrregularRow("1,B,x\r", row_count=1),
    "empty line": IrregularRow("\n", row_count=0),
    "whitespace line": IrregularRow("  \n", row_count=0),
    "missing cell": IrregularRow("1,B\n", row_count=1),
    "extra empty cell": IrregularRow("1,B,x,\n", row_count=1),
    "multiline cell": IrregularRow('1,B,"x\n1,B,x\n1,B,x"\n', row_count=1),
    "quote within a cell": IrregularRow('1,B,5" disk\n', row_count=1),
    "extra cell": IrregularRow("1,B,x,y\n", row_count=None),
    "missing newline": IrregularRow("1,B,x1,B,x\n", row_count=None),
    "unpaired quote": IrregularRow('1,B,"x\n', row_count=None),
    "text after a quote": IrregularRow('1,B,"x"y\n', row_count=None),
}


@pytest.fixture
def reduce_chunk_size(monkeypatch):
    monkeypatch.setattr(sources, "DEFAULT_ROW_BYTES", CHUNK_BYTES // 2)
    monkeypatch.setattr(streams, "BLOCK_BYTES", CHUNK_BYTES // 8)


def generate_regular_rows(rng, byte_count):
    """Return valid rows whose total size is exactly `byte_count`."""
    rows = []
    while byte_count > 60:
        rows.append(f"1,A,{'x' * rng.randrange(1, 40)}\n")
        byte_count -= len(rows[-1])
    return [*rows, f"1,A,{'x' * (byte_count - 5)}\n"]


def count_parsed_rows(directory, threads):
    try:
        with CampaignSession(load_campaign(directory), Options(threads)) as session:
            load_inputs(session, "row_counts")
            return session.fetch_table("row_counts")[0]["n_rows"]
    except InputError:
        return None


@pytest.mark.slow
@pytest.mark.parametrize("case_name", IRREGULAR_ROWS)
def test_an_irregular_row_at_or_near_a_chunk_boundary(create_campaign, reduce_chunk_size, case_name):
    rng = random.Random(case_name)
    irregular_row = IRREGULAR_ROWS[case_name]
    directory = create_campaign({}, {1: "A"})
    # The row ends at the boundary, spans it, starts at it, or is the first or second to start after it.
    offsets = [-len(irregular_row.text), -2, -1, 0, 1, 2, rng.randrange(3, 20), rng.randrange(20, 90)]
    for chunk_count, offset in itertools.product([1, 2, 3], offsets):
        row_start = CHUNK_BYTES * chunk_count + offset
        rows_before = generate_regular_rows(rng, row_start - len(HEADER))
        rows_after = generate_regular_rows(rng, rng.randrange(100, 3 * CHUNK_BYTES))
        (directory / "votes.csv").write_bytes("".join([HEADER, *rows_before, irregular_row.text, *rows_after]).encode())
        if irregular_row.row_count is None:
            expected_row_count = None
        else:
            expected_row_count = len(rows_before) + irregular_row.row_count + len(rows_after)
        assert count_parsed_rows(directory, threads=rng.choice([2, 4])) == expected_row_count, row_start


@pytest.mark.slow
def test_crlf_rows_after_lf_rows_are_all_read(create_campaign):
    """With the default chunk size, the CRLF rows start at a chunk boundary."""
    unix_rows = generate_regular_rows(random.Random(1), 2 * sources.DEFAULT_ROW_BYTES + 1 - len(HEADER))
    directory = create_campaign("".join([HEADER, *unix_rows, "1,B,x\r\n" * 3000]).encode(), {1: "A"})
    assert zoobench_duck.compute(directory, threads=2)["n_votes"] == len(unix_rows) + 3000
    run_cli("verify", directory)


def test_a_corrupt_row_outside_the_cohort_fails_compute(create_campaign):
    directory = create_campaign([build_row(1, "A"), *[build_row(2, "A")] * 50], {1: "A"})
    content = (directory / "votes.csv").read_bytes()
    (directory / "votes.csv").write_bytes(content.replace(b"\n1030,", b"1030,"))
    assert "line 31: it has 27 cells" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file_name", "role"),
    [
        ("votes.csv", "votes"),
        ("targets.csv", "targets"),
        ("runs/m.csv", "runs"),
        ("runs/m.jsonl", "runs"),
        ("votes.parquet", "votes"),
    ],
)
def test_the_row_count_is_checked_for_every_input_type(create_campaign, patch_sql, file_name, role):
    """The row count check detects a patched reader that always drops the rows of subject 2."""
    directory = create_campaign({1: ["A"], 2: ["A"]}, {1: "A", 2: "A"}, targets_toml='unvoted = "drop"')
    if role == "runs":
        (directory / "runs").mkdir()
        csv_text = "subject_id,answer\n1,A\n2,A\n"
        jsonl_text = '{"subject_id": 1, "answer": "A"}\n{"subject_id": 2, "answer": "A"}\n'
        (directory / file_name).write_text(csv_text if file_name.endswith("csv") else jsonl_text)
    if file_name.endswith("parquet"):
        duckdb.read_csv(str(directory / "votes.csv")).write_parquet(str(directory / file_name))
        (directory / file_name).replace(directory / "votes.csv")
    from_clause = "from {{ scan_file(file) }}"
    where_clause = f"""{{{{ "where subject != '2'" if file.variable_name == "{role}_1" else "" }}}}"""
    patch_sql("staging/_files.jinja", old=from_clause, new=f"{from_clause} {where_clause}")
    message = run_cli_expecting_error("query", directory, "from model_scores")
    assert file_name.replace("parquet", "csv") in message
    assert "not every row can be read" in message


def test_multiline_cells_in_an_export_lose_no_row(create_campaign, reduce_chunk_size):
    rng = random.Random(1)
    workflow_names = ["plain", 'a}",7\n5,b}",7\nc', "x\r\ny", "x\ry", 'z}",1\n']
    rows = [build_row(1, "AB"[index % 2], workflow_name=rng.choice(workflow_names)) for index in range(150)]
    directory = create_campaign(rows, {1: "A"})
    exports.write_export(directory / "votes.csv", rows, lineterminator="\r\n")
    result = zoobench_duck.compute(directory, threads=2)
    assert result["n_votes"] == 150
    assert compute_scores(result).average_volunteer == 0.5
