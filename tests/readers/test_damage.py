"""Corrupt files and size limits."""

import bz2
import gzip
from typing import NamedTuple

import pytest

import zoobench_duck
from tests import exports
from tests.conftest import compute_scores, replace_in_file, run_cli_expecting_error
from tests.exports import build_row
from zoobench_duck import InputError
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options
from zoobench_duck.readers import streams
from zoobench_duck.readers.exports import REQUIRED_COLUMNS
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.loading import load_inputs

ROWS = [build_row(1, "A"), build_row(2, "A"), build_row(1, "B")]


class ParsedExport(NamedTuple):
    votes: list[str]
    row_count: int


def parse_export(directory):
    """Return the screened votes and the row count of the campaign in `directory`, or None on InputError."""
    try:
        with CampaignSession(load_campaign(directory), Options()) as session:
            load_inputs(session, "screened_votes", "row_counts")
            votes = sorted(map(str, session.fetch_table("screened_votes")))
            return ParsedExport(votes, row_count=session.fetch_table("row_counts")[0]["n_rows"])
    except InputError:
        return None


@pytest.mark.slow
def test_an_export_truncated_at_any_byte_is_rejected_or_yields_its_complete_rows(create_campaign):
    directory = create_campaign([build_row(1, "A")], {1: "A", 12: "A"})
    rows = [
        build_row(subject_id, {"task": "T1", "value": "A"}, user_name="u", metadata="{}")
        for subject_id in (12, 13, "1;12")
    ]
    content = exports.write_export(
        directory / "votes.csv", rows, [*REQUIRED_COLUMNS[:-1], "subject_data", "subject_ids"]
    ).read_bytes()
    results_by_length = {}
    for length in range(len(content) + 1):
        (directory / "votes.csv").write_bytes(content[:length])
        results_by_length[length] = parse_export(directory)
    for length, result in results_by_length.items():
        is_at_line_end = content[length : length + 1] == b"\n"
        last_newline_index = length if is_at_line_end else content.rfind(b"\n", 0, length)
        assert result in (None, results_by_length[last_newline_index + 1]), content[:length]
    assert len(results_by_length[len(content)].votes) == 2


@pytest.mark.slow
def test_millions_of_empty_lines_are_skipped(create_campaign):
    """DuckDB's parallel reader cannot partition these lines among its threads."""
    votes = b"subject_id,choice\n1,A\n" + (b"\n" * 3_000_000 + b"1,B\n") * 7
    assert compute_scores(create_campaign(votes, {1: "A"})).average_volunteer == 1 / 8


def corrupt_gzip_checksum(content):
    return content[:-6] + bytes([content[-6] ^ 1]) + content[-5:]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corrupt_content", "expected_message"),
    [
        (lambda content: gzip.compress(content)[:-20], "truncated or damaged"),
        (lambda content: corrupt_gzip_checksum(gzip.compress(content)), "truncated or damaged"),
        (lambda content: bz2.compress(content)[:-20], "truncated or damaged"),
        (lambda content: b"PK\3\4" + content, "truncated or damaged"),
        (lambda content: content[:400] + bytes(300) + content[700:], "byte 400: a NUL byte"),
        (lambda content: content.replace(b",login-2,", b",login-2,extra,"), "line 4: it has 15 cells"),
        (
            lambda content: content.replace(b'""B""}]', b'""B""'),
            "line 4: classification 1002 has annotations that are not",
        ),
        (lambda content: content.replace(b'""B""', b"[" * 10**5 + b"]" * 10**5), "nested over 100 levels deep"),
        (lambda _: b"<!DOCTYPE html>\n<html>Sign in, login-0</html>", "a web page"),
        (lambda _: b"subject_id,workflow_id,subject_set_id,metadata,locations\n", "a subjects export"),
        (lambda content: content[: content.index(b"\n") + 1], "no row matches any subject"),
    ],
)
def test_a_corrupt_export_is_rejected(create_campaign, corrupt_content, expected_message):
    directory = create_campaign(ROWS, {1: "A"})
    (directory / "votes.csv").write_bytes(corrupt_content((directory / "votes.csv").read_bytes()))
    message = run_cli_expecting_error("compute", directory)
    assert expected_message in message
    assert "votes.csv" in message


def test_a_missing_newline_between_rows_is_rejected(create_campaign):
    directory = create_campaign([build_row(2, "A")] * 20 + ROWS + [build_row(2, "A")] * 20, {1: "A"})
    replace_in_file(directory / "votes.csv", ",1\n1023,", ",11023,")
    assert "line 24: it has 27 cells" in run_cli_expecting_error("compute", directory)


def test_invalid_json_is_ignored_in_rows_that_are_not_scored(create_campaign):
    rows = [*ROWS, build_row(2, annotations="[{"), build_row(1, annotations="[{", workflow_id=8)]
    assert compute_scores(create_campaign(rows, {1: "A"}, votes_toml="workflow = 7")).average_volunteer == 0.5


def test_a_raw_export_requires_a_task(create_campaign, tmp_path):
    content = exports.write_export(tmp_path / "export.csv", ROWS).read_bytes()
    assert "this is a raw Zooniverse export" in run_cli_expecting_error("compute", create_campaign(content, {1: "A"}))


@pytest.mark.slow
def test_a_long_row_is_read_unless_it_exceeds_the_size_limit(create_campaign):
    directory = create_campaign([*ROWS, build_row(1, "A", metadata="x" * 9_000_000)], {1: "A"})
    assert compute_scores(directory).volunteer_plurality == 1
    directory = create_campaign([*ROWS, build_row(1, "A", metadata="x" * 66_000_000)], {1: "A"})
    assert "limit of 64 MB" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
def test_a_file_over_the_decompression_limit_is_rejected(create_campaign, monkeypatch):
    monkeypatch.setattr(streams, "MIN_DECOMPRESSION_LIMIT_BYTES", 1000)
    directory = create_campaign(bz2.compress(b"subject_id,choice\n" + b"1,A\n" * 500_000), {1: "A"})
    with pytest.raises(InputError, match="decompresses to over its limit"):
        zoobench_duck.compute(directory)
