"""baselines.json, its fingerprint, and verify."""

import hashlib
import json
import shutil

import pytest

import zoobench_duck
from tests.conftest import REPOSITORY_ROOT, replace_in_file, run_cli, run_cli_expecting_error
from zoobench_duck import StaleResultError
from zoobench_duck.config.methods import METHODS


@pytest.mark.slow
def test_compute_prints_a_summary_or_json(gravityspy_directory):
    output = run_cli("compute", gravityspy_directory).stdout
    for expected_text in (
        "SYNTHETIC",
        "Permutation reference",
        "100 subjects",
        "0 tied",
        "UNCATEGORIZEDGLITCH",
        "other_workflow",
        "Targets: Made up",
        "baselines.json",
    ):
        assert expected_text in output
    assert json.loads(run_cli("compute", gravityspy_directory, "--json").stdout) == zoobench_duck.load_baselines(
        gravityspy_directory
    )


@pytest.mark.slow
def test_the_fingerprint_is_the_sha256_of_the_canonical_inputs(create_campaign):
    directory = create_campaign(
        {1: ["A", "X"]},
        {1: "A"},
        votes_toml='exclude = ["X"]\nrepeats = "keep"',
        targets_toml='source = "Me"\ncolumns.image = "target"',
        prefix_toml='title = "T"',
    )
    result = zoobench_duck.compute(directory)
    assert result["inputs"] == {
        "method": {"name": "direct_target", "version": 1},
        "files": {
            "votes": hashlib.sha256((directory / "votes.csv").read_bytes()).hexdigest(),
            "targets": hashlib.sha256((directory / "targets.csv").read_bytes()).hexdigest(),
        },
        "settings": {"votes": {"exclude": ["X"]}},
    }
    canonical_json = json.dumps(result["inputs"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert result["fingerprint"] == "sha256:" + hashlib.sha256(canonical_json.encode()).hexdigest()


def test_the_output_is_byte_identical_across_directories_and_thread_counts(gravityspy_directory, tmp_path):
    for output_directory, thread_count in (("a", 1), ("b", 3)):
        run_cli("compute", gravityspy_directory, "--out", output_directory, "--threads", thread_count)
    content = (tmp_path / "a/baselines.json").read_bytes()
    assert content == (tmp_path / "b/baselines.json").read_bytes()
    assert str(tmp_path).encode() not in content


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file_name", "old_text", "new_text", "expected_message"),
    [
        ("classifications.csv", "HELIX", "BLIP", "the votes file changed (classifications.csv)"),
        ("targets.csv", "1080 Line", "Blip", "the targets file changed"),
        ("campaign.toml", '"keep"', '"first"', 'votes.repeats was unset and is now "first"'),
        ("campaign.toml", "Blip = []", 'Blip = ["BLP"]', "labels.Blip"),
        ("campaign.toml", "synthetic = true", "", "synthetic was true"),
        ("campaign.toml", "Made up:", "Real:", "source was"),
        ("baselines.json", '"fingerprint": "sha256:', '"fingerprint": "sha256:0', "fingerprint"),
        ("baselines.json", "{", "", "is damaged"),
    ],
)
def test_a_stale_result_is_rejected_by_every_reader(
    gravityspy_directory, file_name, old_text, new_text, expected_message
):
    replace_in_file(gravityspy_directory / file_name, old_text, new_text)
    for command in (["verify"], ["compare"], ["report", "-o", "page.html"]):
        message = run_cli_expecting_error(*command, gravityspy_directory)
        assert expected_message in message
        assert "zoobench-duck compute" in message
    with pytest.raises(StaleResultError):
        zoobench_duck.load_baselines(gravityspy_directory)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["verify", "compare"])
@pytest.mark.parametrize(
    ("parent_keys", "key", "expected_json_path"),
    [
        (["baselines", "average_volunteer"], "score", "baselines.average_volunteer.score"),
        (["subjects", 0], "score", "subjects[90000003].score"),
        (["ledger"], "retained", "ledger.retained"),
    ],
)
def test_an_edited_number_is_reported_by_its_json_path(
    gravityspy_directory, command, parent_keys, key, expected_json_path
):
    result = zoobench_duck.load_baselines(gravityspy_directory)
    parent = result
    for parent_key in parent_keys:
        parent = parent[parent_key]
    parent[key] += 1e-9
    (gravityspy_directory / "baselines.json").write_text(json.dumps(result))
    assert f"{expected_json_path} is" in run_cli_expecting_error(command, gravityspy_directory)


@pytest.mark.slow
def test_titles_directory_names_runs_and_sql_comments_do_not_affect_the_result(gravityspy_directory, patch_sql):
    original_content = (gravityspy_directory / "baselines.json").read_bytes()
    replace_in_file(gravityspy_directory / "campaign.toml", "Gravity Spy", "Renamed")
    (gravityspy_directory / "runs/simulated-a.csv").write_text("broken")
    patch_sql("macros.sql", old="create macro", new="-- A new comment.\ncreate macro")
    run_cli("compute", gravityspy_directory)
    assert (gravityspy_directory / "baselines.json").read_bytes() == original_content
    run_cli("verify", gravityspy_directory.rename("moved"))


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_golden_results(method):
    """A failure means that the method's semantics changed: increment its version and add a golden directory."""
    assert (
        "Verified"
        in run_cli("verify", REPOSITORY_ROOT / "tests" / "golden" / f"{method}-{METHODS[method].version}").stdout
    )


def test_a_result_of_an_earlier_method_version_is_reported_as_stale():
    message = run_cli_expecting_error("verify", REPOSITORY_ROOT / "tests/golden/leave_one_out-1")
    assert "leave_one_out was version 1 and is now 2: a vote is no longer compared with its own" in message


@pytest.mark.slow
def test_campaign_lookup_and_output_directories(gravityspy_directory, tmp_path):
    run_cli("verify", "gravityspy")
    run_cli("compute", "gravityspy")
    assert (tmp_path / "zoobench-results/gravityspy/campaign.duckdb").exists()
    local_directory = shutil.copytree(gravityspy_directory, tmp_path / "campaigns/gravityspy")
    run_cli("compute", "gravityspy")
    assert (local_directory / "campaign.duckdb").exists()
    assert "has not been computed" in run_cli_expecting_error("verify", "gravityspy", "--out", "elsewhere")
    assert 'Did you mean "gravityspy"' in run_cli_expecting_error("compute", "gravity-spy")
    replace_in_file(local_directory / "targets.csv", "1080 Line", "Blip")
    lines_by_campaign = {line.split()[0]: line for line in run_cli("list").stdout.splitlines()}
    assert lines_by_campaign["gravityspy"].endswith("stale")
    assert lines_by_campaign["infection-inspection"].endswith("current")
    run_cli("compute", expected_exit_code=2)


def test_the_memory_limit_is_validated_and_enforced(gravityspy_directory):
    run_cli("verify", gravityspy_directory, "--memory-limit", "500MB")
    assert "Increase --memory-limit" in run_cli_expecting_error(
        "verify", gravityspy_directory, "--memory-limit", "100kB"
    )
    assert "a size such as 1GB" in run_cli_expecting_error("verify", gravityspy_directory, "--memory-limit", "lots")


@pytest.mark.slow
def test_output_of_the_first_release_remains_compatible(tmp_path):
    """tests/golden/first-release/ holds that release's output: a frozen campaign and a partly reviewed pool."""
    shutil.copytree(REPOSITORY_ROOT / "tests/golden", "golden")
    frozen_directory = tmp_path / "golden/first-release/frozen"
    old_result = json.loads((frozen_directory / "baselines.json").read_text())
    assert old_result["format"] == 1
    assert zoobench_duck.load_baselines(frozen_directory) == old_result
    assert "intervals are of an earlier kind" in run_cli("verify", frozen_directory).stdout
    comparison = json.loads(run_cli("compare", frozen_directory, "--json").stdout)
    run_cli("report", frozen_directory, "-o", "page.html")
    replace_in_file(frozen_directory / "baselines.json", '"n_votes": ', '"n_votes": 1')
    assert "n_votes is" in run_cli_expecting_error("verify", frozen_directory)
    new_result = zoobench_duck.compute(frozen_directory)
    assert new_result["format"] == 3
    assert new_result["fingerprint"] == old_result["fingerprint"]
    assert new_result["subjects"] == old_result["subjects"]
    assert comparison["baselines"] == new_result["baselines"] != old_result["baselines"]
    assert "earlier kind" not in run_cli("verify", frozen_directory).stdout

    pool_directory = frozen_directory.with_name("pool")
    output_directory = frozen_directory.with_name("half-reviewed")
    assert "Awaiting review: 2 subjects" in run_cli("prepare", pool_directory, "--out", output_directory).stdout
    review_csv = (pool_directory / "review.csv").read_text()
    (pool_directory / "review.csv").write_text(review_csv.replace(",,,,,synthetic", ",,approve,,,synthetic"))
    # Setting `repeats` is the changelog's upgrade step.
    assert 'repeats = "keep"' in run_cli_expecting_error("prepare", pool_directory, "--out", output_directory)
    replace_in_file(pool_directory / "campaign.toml", "[votes]", '[votes]\nrepeats = "keep"')
    run_cli("prepare", pool_directory, "--out", output_directory)
    assert zoobench_duck.load_baselines(output_directory)["subjects"] == old_result["subjects"]
