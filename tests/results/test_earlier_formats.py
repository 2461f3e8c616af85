"""What the second release wrote: a baselines.json of format 2, and a comparison.json of format 1."""

import json
import shutil
from pathlib import Path

import pytest

import zoobench_duck
from tests.conftest import REPOSITORY_ROOT, replace_in_file, run_cli, run_cli_expecting_error

pytestmark = pytest.mark.slow


@pytest.fixture
def copy_changed_verdicts():
    """Copy results whose verdicts have changed since: the campaign one-volunteer, and a suite of no-ids alone."""
    shutil.copytree(REPOSITORY_ROOT / "tests/golden/second-release-verdicts", Path(), dirs_exist_ok=True)


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def test_results_load_whole_verify_and_are_replaced_with_the_same_scores(copy_second_release):
    stored = read_json("frozen/baselines.json")
    assert (stored["format"], read_json("suite/comparison.json")["format"]) == (2, 1)
    assert zoobench_duck.load_baselines("frozen") == stored
    assert run_cli("verify", "suite").stdout.count("of an earlier kind") == 3
    verified = zoobench_duck.verify("frozen")
    assert verified["baselines"] != stored["baselines"]

    run_cli("compare", "frozen")
    assert run_cli("verify", "suite").stdout.count("of an earlier kind") == 2
    run_cli("report", "suite", "-o", "site")
    result = zoobench_duck.compute("frozen")
    assert result == verified
    assert (result["format"], result["fingerprint"], result["subjects"]) == (
        3,
        stored["fingerprint"],
        stored["subjects"],
    )
    assert zoobench_duck.compare("suite")["format"] == 2
    assert "earlier kind" not in run_cli("verify", "suite").stdout


@pytest.mark.parametrize(
    ("file_name", "old", "new", "expected_message"),
    [
        ("frozen/baselines.json", '"n_votes": 1', '"n_votes": 2', "n_votes is 2"),
        ("frozen/comparison.json", '"n_blank": 0', '"n_blank": 1', "made-up.n_blank is 1"),
        ("frozen/comparison.json", '"difference": 0.0', '"difference": 0.1', "difference is 0.1"),
        ("frozen/comparison.json", '"cannot_tell"', '"better"', "was better and is now cannot_tell"),
        ("frozen/comparison.json", '"ranking"', '"ranks"', "is damaged"),
        ("frozen/comparison.json", '"ranking"', '"notices": [], "ranking"', "has the keys of format 2"),
        ("frozen/baselines.json", '"ledger"', '"notices": [], "ledger"', "has the keys of format 3"),
        ("suite/comparison.json", '"score": 0.8', '"score": 0.9', "volunteer_plurality.score is 0.9"),
    ],
)
def test_an_edited_score_count_or_verdict_fails(copy_second_release, file_name, old, new, expected_message):
    path = Path(file_name)
    replace_in_file(path, old, new)
    assert expected_message in run_cli("verify", path.parent, expected_exit_code=1).stderr


def test_a_verdict_that_no_longer_holds_is_named(copy_changed_verdicts):
    message = run_cli_expecting_error("verify", "one-volunteer")
    assert "made-up against average_volunteer was better and is now cannot_tell" in message
    run_cli("compare", "one-volunteer")
    run_cli("verify", "one-volunteer")


def test_a_verdict_of_a_suite_that_no_longer_holds_is_named(copy_changed_verdicts):
    run_cli("verify", "no-ids")
    assert "was worse and is now cannot_tell" in run_cli("verify", "suite", expected_exit_code=1).stderr
    run_cli("compare", "suite")
    run_cli("verify", "suite")


def test_a_campaigns_changed_verdict_does_not_hide_that_of_its_suite(copy_changed_verdicts):
    replace_in_file(Path("no-ids/comparison.json"), '"cannot_tell"', '"better"')
    message = run_cli_expecting_error("verify", "suite")
    assert "was better and is now cannot_tell" in message
    assert "was worse and is now cannot_tell" in message
