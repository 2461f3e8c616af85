"""If an input is modified between hashing and parsing, the command fails and stores nothing derived from it."""

import pytest

import zoobench_duck
from tests.conftest import replace_in_file, run_cli, run_cli_expecting_error
from zoobench_duck.session import loading
from zoobench_duck.storage import hashes


@pytest.fixture
def edit_before_read(monkeypatch):
    """Return a function that schedules one replacement of `old` with `new` in `path`, just before `table` is loaded."""

    def edit_before_read(table, path, old, new):
        load_rows = loading.load_rows

        def edit_and_read(runner, table_name, *arguments):
            if table_name == table:
                replace_in_file(path, old, new)
                monkeypatch.setattr(loading, "load_rows", load_rows)
            return load_rows(runner, table_name, *arguments)

        monkeypatch.setattr(loading, "load_rows", edit_and_read)

    return edit_before_read


@pytest.fixture
def campaign_directory(create_campaign):
    votes = {1: ["A", "A", "B"], 2: ["B", "B", "B"]}
    targets = {1: "A", 2: "B"}
    return create_campaign(votes, targets, runs={"m": targets}, suffix_toml="[selection]\nreview = 'review.csv'")


@pytest.mark.slow
def test_a_run_modified_after_hashing_is_not_scored(campaign_directory, edit_before_read):
    run_cli("compute", campaign_directory)
    path = campaign_directory / "runs/m.csv"
    edit_before_read("raw_run_lines", path, "1,A", "1,B")
    assert "m.csv changed while it was being read" in run_cli_expecting_error("compare", campaign_directory)
    assert not (campaign_directory / "comparison.json").exists()
    replace_in_file(path, "1,B", "1,A")
    assert zoobench_duck.compare(campaign_directory)["models"][0]["score"] == 1


def test_a_review_sheet_modified_after_hashing_is_not_applied(campaign_directory, edit_before_read, tmp_path):
    path = campaign_directory / "review.csv"
    path.write_text("subject_id,decision,reason\n1,approve,a\n2,approve,\n")
    edit_before_read("review_lines", path, "approve,a", "approve,b")
    message = run_cli_expecting_error("prepare", campaign_directory, "--out", "frozen")
    assert "review.csv changed while it was being read" in message
    assert not (tmp_path / "frozen").exists()


def test_an_edit_within_the_timestamp_resolution_is_detected(campaign_directory, edit_before_read, monkeypatch):
    monkeypatch.setattr(
        hashes.FileSignature, "from_path", lambda path: hashes.FileSignature(path.stat().st_size, 0, 0, 0, 0)
    )
    monkeypatch.setattr(hashes.FileSignature, "can_detect_edit", lambda signature: False)
    edit_before_read("raw_vote_lines", campaign_directory / "votes.csv", "1,A", "1,B")
    message = run_cli_expecting_error("query", campaign_directory, "from consensus")
    assert "votes.csv changed while it was being read" in message
