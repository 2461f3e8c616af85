"""`verify` fails if any stored number is changed."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

import zoobench_duck
from tests.conftest import REPOSITORY_ROOT, replace_in_file, run_cli, run_cli_expecting_error
from zoobench_duck import StaleResultError
from zoobench_duck.commands import verify
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options

pytestmark = pytest.mark.usefixtures("copy_second_release")


def list_number_paths(value, path=()):
    """Return the path, as a tuple of keys and indexes, of each number in the JSON `value`."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [number_path for key, item in items for number_path in list_number_paths(item, (*path, key))]
    return [path] if type(value) in (int, float) else []


@contextmanager
def change_number(result_path, number_path):
    """Change the number at `number_path` in the JSON file `result_path`, and restore the file on exit."""
    original_content = result_path.read_bytes()
    document = container = json.loads(original_content)
    *parent_keys, leaf_key = number_path
    for key in parent_keys:
        container = container[key]
    if leaf_key == "max_crowd":
        # A max_crowd above the votes per subject changes no result, so an increment would leave the file valid.
        container[leaf_key] = 1
    elif type(container[leaf_key]) is int:
        container[leaf_key] += 1
    else:
        container[leaf_key] += 1e-9
    result_path.write_text(json.dumps(document))
    yield
    result_path.write_bytes(original_content)


@pytest.mark.slow
@pytest.mark.parametrize(
    "file_name", ["frozen/baselines.json", "frozen/comparison.json", "frozen/draw.json", "suite/comparison.json"]
)
def test_change_to_any_stored_number_is_detected(file_name, monkeypatch):
    run_cli("prepare", "pool", "--out", "frozen", "--replace")
    # Only a model above the majority class has a worth, on which max_crowd has an effect.
    Path("frozen/runs/made-up.csv").write_text(Path("frozen/targets.csv").read_text().replace("target", "answer", 1))
    run_cli("compare", "suite")
    Path("frozen/campaign.duckdb").unlink()
    result_path = Path(file_name)
    if result_path.parent.name == "suite":  # the suite's campaign does not change, so verify it only once
        verification = verify.verify_campaign(load_campaign("frozen"), Options())
        monkeypatch.setattr(verify, "verify_campaign", lambda *_: verification)
    zoobench_duck.verify(result_path.parent)
    number_paths = list_number_paths(json.loads(result_path.read_bytes()))
    assert len(number_paths) >= 7
    undetected_paths = []
    for number_path in number_paths:
        with change_number(result_path, number_path):
            try:
                zoobench_duck.verify(result_path.parent)
                undetected_paths.append(number_path)
            except zoobench_duck.InputError:
                pass
    assert undetected_paths == []


@pytest.mark.slow
def test_added_pair_or_missing_format_key_fails_verification():
    path = Path("frozen/comparison.json")
    comparison = json.loads(path.read_text())
    path.write_text(json.dumps(comparison | {"pair": {"difference": 0.9}}))
    assert "pair.difference is 0.9" in run_cli_expecting_error("verify", "frozen")
    path.write_text(json.dumps({key: value for key, value in comparison.items() if key not in ("format", "n_runs")}))
    assert "none of its numbers can be checked" in run_cli_expecting_error("verify", "frozen")
    run_cli("compare", "frozen")
    run_cli("verify", "frozen")


@pytest.mark.slow
def test_unverified_interval_is_never_returned():
    replace_in_file(Path("frozen/baselines.json"), '"format": 2', '"format": 1')
    for function in (zoobench_duck.verify, zoobench_duck.load_baselines):
        with pytest.raises(StaleResultError, match="has the keys of format 2"):
            function("frozen")
    directory = shutil.copytree(REPOSITORY_ROOT / "tests/golden/first-release/frozen", Path("format-1"))
    result = json.loads((directory / "baselines.json").read_text())
    result["baselines"]["average_volunteer"]["low"] = 0.123
    (directory / "baselines.json").write_text(json.dumps(result))
    assert zoobench_duck.verify(directory)["baselines"] == zoobench_duck.compute(directory)["baselines"]


@pytest.mark.slow
def test_database_built_from_other_inputs_is_stale():
    run_cli("compute", "pool")
    shutil.copy("pool/campaign.duckdb", "frozen")
    assert "campaign.duckdb is stale: its fingerprint" in run_cli_expecting_error("verify", "frozen")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "expected_name"),
    [
        ("update baselines set score = score + 1e-9", "baselines"),
        ("update model_scores set score = 1", "model_scores"),
        ("delete from screening where rowid = 0", "screening"),
        ("update model_scores set score = 1; update provenance set duckdb = '0'", "model_scores"),
        ("create or replace table Baselines as select baseline, 1 as score from baselines", "baselines"),
        ("create or replace view consensus as select 1", "consensus"),
        ("create or replace macro score(given, expected) as 1", "score()"),
    ],
)
def test_edited_database_object_is_reported(statement, expected_name):
    run_cli("compare", "frozen")
    assert "tables of campaign.duckdb" not in run_cli("verify", "frozen").stdout
    with duckdb.connect("frozen/campaign.duckdb") as connection:
        connection.execute(statement)
    assert f"does not match the recomputed result in {expected_name}." in run_cli_expecting_error("verify", "frozen")


@pytest.mark.slow
def test_missing_database_table_is_reported():
    run_cli("compute", "frozen")
    with duckdb.connect("frozen/campaign.duckdb") as connection:
        connection.execute("drop table baselines")
    assert "campaign.duckdb lacks baselines" in run_cli_expecting_error("verify", "frozen")


@pytest.mark.slow
def test_unverifiable_database_content_is_reported(patch_sql):
    run_cli("compute", "frozen")
    with duckdb.connect("frozen/campaign.duckdb") as connection:
        connection.execute("create table mine as select 1; update baselines set score = score + 1e-14")
    assert "which no verified result gives: mine" in run_cli("verify", "frozen").stdout
    patch_sql("macros.sql", old="create macro", new="-- A later release.\ncreate macro")
    assert "since another release wrote it" in run_cli("verify", "frozen").stdout
