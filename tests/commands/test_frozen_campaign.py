"""`prepare` never discards a user's file or edit, and `verify` detects any change to a frozen file."""

import json
import shutil
from pathlib import Path

import pytest

import zoobench_duck
from tests.conftest import compute_scores, replace_in_file, run_cli, run_cli_expecting_error, snapshot_directory
from tests.images import MARKER, create_image

pytestmark = pytest.mark.usefixtures("copy_second_release")
REPLACE_ARGUMENTS = ("prepare", "pool", "--out", "frozen", "--replace")


@pytest.fixture(params=["with-manifest", "without-manifest"])
def frozen_directory(request, copy_second_release):
    if request.param == "with-manifest":
        shutil.rmtree("frozen")
        run_cli(*REPLACE_ARGUMENTS)
    return Path("frozen")


@pytest.mark.slow
def test_conflicting_user_files_abort_prepare():
    Path("out/img").mkdir(parents=True)
    for file_name in ("tutorial.md", "img/2.jpg"):
        Path("out", file_name).write_text("mine")
    snapshot_before = snapshot_directory("out")
    message = run_cli_expecting_error("prepare", "pool", "--out", "out", "--replace")
    for file_name in snapshot_before:
        assert f"out/{file_name} is a file that zoobench-duck did not write" in message
    assert snapshot_directory("out") == snapshot_before


@pytest.mark.slow
def test_replace_removes_image_metadata_rejected_image_and_stale_database(frozen_directory):
    run_cli("compute", frozen_directory)
    (frozen_directory / "img/mine.jpg").write_text("mine")
    replace_in_file(Path("pool/review.csv"), "4,approve,,", "4,reject,,shows a person\n1,approve,,")
    run_cli(*REPLACE_ARGUMENTS)
    image_names = sorted(path.name for path in (frozen_directory / "img").iterdir())
    assert image_names == ["1.jpg", "2.jpg", "3.jpg", "mine.jpg"]
    assert (frozen_directory / "img/3.jpg").read_bytes() == create_image(3, "jpg")
    assert not any(MARKER.encode() in content for content in snapshot_directory(frozen_directory).values())
    assert not (frozen_directory / "campaign.duckdb").exists()
    subjects = zoobench_duck.load_baselines(frozen_directory)["subjects"]
    assert [subject["subject_id"] for subject in subjects] == ["1", "2", "3"]


@pytest.mark.slow
def test_edited_target_is_reported_and_never_reverted(frozen_directory):
    (frozen_directory / "comparison.json").unlink(missing_ok=True)
    replace_in_file(frozen_directory / "targets.csv", "2,dog", "2,hare")
    for is_recomputed in (False, True):
        if is_recomputed:
            corrected_scores = compute_scores(frozen_directory)
        message = run_cli_expecting_error("verify", frozen_directory)
        assert "targets.csv" in message
        assert "change it in the pool" in message
        snapshot_before = snapshot_directory(frozen_directory)
        assert "frozen/targets.csv was edited" in run_cli_expecting_error(*REPLACE_ARGUMENTS)
        assert snapshot_directory(frozen_directory) == snapshot_before
    replace_in_file(Path("pool/targets.csv"), "2,dog", "2,hare")
    (frozen_directory / "targets.csv").unlink()
    run_cli(*REPLACE_ARGUMENTS)
    assert compute_scores(zoobench_duck.verify(frozen_directory)) == corrected_scores


@pytest.mark.slow
def test_missing_draw_json_fails_verify_compute_and_report(frozen_directory):
    (frozen_directory / "draw.json").unlink()
    for arguments in (["verify"], ["compute"], ["report", "-o", "note.md"]):
        assert "draw.json is missing" in run_cli_expecting_error(*arguments, frozen_directory)
    for file_name in ("zoobench-manifest.json", "cohort.csv"):  # the alternative fix that the error suggests
        (frozen_directory / file_name).unlink(missing_ok=True)
    run_cli("verify", frozen_directory)


@pytest.mark.slow
def test_verify_reports_each_changed_frozen_file():
    run_cli(*REPLACE_ARGUMENTS)
    file_names = json.loads(Path("frozen/zoobench-manifest.json").read_text())["files"]
    assert {"tutorial.md", "cohort.csv", "draw.json", "votes.csv", "targets.csv", "img/2.jpg"} <= set(file_names)
    for file_name in file_names:
        original_content = Path("frozen", file_name).read_bytes()
        Path("frozen", file_name).write_bytes(original_content + b"\n")
        assert f"{file_name} changed" in run_cli_expecting_error("verify", "frozen")
        Path("frozen", file_name).write_bytes(original_content)


@pytest.mark.slow
def test_campaign_without_manifest_verifies_and_is_backed_up_on_replace():
    assert "Not checked: the record of the draw" in run_cli("verify", "frozen").stdout
    fingerprint = zoobench_duck.verify("frozen")["fingerprint"]
    Path("frozen/tutorial.md").write_text("My own words.")
    assert "pool/zoobench-backup/frozen-1" in run_cli(*REPLACE_ARGUMENTS).stdout
    assert Path("pool/zoobench-backup/frozen-1/tutorial.md").read_text() == "My own words."
    assert "Not checked" not in run_cli("verify", "frozen").stdout
    assert zoobench_duck.verify("frozen")["fingerprint"] == fingerprint


@pytest.mark.slow
def test_replace_preserves_user_settings_and_comments():
    run_cli(*REPLACE_ARGUMENTS)
    settings_path = Path("frozen/campaign.toml")
    replace_in_file(settings_path, "[targets]", '# Checked on Monday.\n[targets]\nsource = "Our lab"')
    replace_in_file(Path("pool/campaign.toml"), "[votes]", '[votes]\nexclude = ["hare"]')
    run_cli(*REPLACE_ARGUMENTS)
    for expected_text in ("Checked on Monday", "Our lab", 'exclude = ["hare"]'):
        assert expected_text in settings_path.read_text()
    result = zoobench_duck.load_baselines("frozen")
    assert compute_scores(result).average_volunteer == 1
    assert result["provenance"]["source"] == "Our lab"

    replace_in_file(settings_path, 'exclude = ["hare"]', "")
    run_cli("compute", "frozen")
    assert "edited after freezing: votes.exclude" in run_cli("verify", "frozen").stdout
    assert "freezing again would revert these settings: votes.exclude" in run_cli_expecting_error(*REPLACE_ARGUMENTS)
    replace_in_file(Path("pool/campaign.toml"), 'exclude = ["hare"]', "")
    run_cli(*REPLACE_ARGUMENTS)


def test_absolute_image_path_in_guide_is_rejected():
    Path("pool/tutorial.md").write_text(f"![An example]({Path('pool/img/1.jpg').absolute().as_posix()})")
    assert "Write it as img/1.jpg" in run_cli_expecting_error("prepare", "pool", "--out", "out")


@pytest.mark.slow
def test_inspect_log_stays_valid_after_image_metadata_is_stripped():
    original_image_hashes = json.loads(Path("frozen/draw.json").read_text())["images"]
    evaluation = {
        "created": "2026-10-01T10:00:00Z",
        "model": "made/up",
        "metadata": {"zoobench_duck": {"images": original_image_hashes}},
    }
    samples = [{"id": subject_id, "output": {"completion": "dog"}} for subject_id in (2, 3, 4)]
    Path("frozen/runs/log.json").write_text(json.dumps({"status": "success", "eval": evaluation, "samples": samples}))
    run_cli(*REPLACE_ARGUMENTS)
    assert json.loads(Path("frozen/draw.json").read_text())["images"] != original_image_hashes
    assert zoobench_duck.compare("frozen", runs=["log"])["models"][0]["score"] == 2 / 3


@pytest.mark.slow
def test_replace_deletes_rejected_image_orphaned_by_earlier_release():
    replace_in_file(Path("pool/review.csv"), "4,approve,,", "4,reject,,\n1,approve,,")
    draw = json.loads(Path("frozen/draw.json").read_text())
    del draw["images"]["img/4.jpg"]  # as that release's --replace did
    Path("frozen/draw.json").write_text(json.dumps(draw))
    run_cli(*REPLACE_ARGUMENTS)
    assert not Path("frozen/img/4.jpg").exists()
