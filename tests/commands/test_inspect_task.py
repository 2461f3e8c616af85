"""End-to-end tests from a frozen campaign to a model's verified score, with the two commands in docs/models.md."""

import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.conftest import REPOSITORY_ROOT, query_column, replace_in_file, run_cli, run_cli_expecting_error
from tests.images import create_image, create_image_with_metadata
from tests.made_up import read_rows, write_rows
from tests.real_data import DATA_DIRECTORY

PROMPT_TOML = """
[prompt]
question = "Which object is this?"
tutorial = "guides/tutorial.md"
field_guide = "guide.md"
"""
INSPECT_SCRIPT = "import mock_model; from inspect_ai._cli.main import main; main()"


class Evaluation(NamedTuple):
    process: subprocess.CompletedProcess
    requests: list[list[str]]
    """The parts of each request that the mock model received: texts, and data URLs for images."""


def encode_data_url(png_bytes):
    return "data:image/png;base64," + base64.b64encode(png_bytes).decode()


def add_guides(directory):
    (directory / "guides").mkdir()
    (directory / "guides/tutorial.md").write_text("Look closely. ![An outline](an%20example.png =80x) Then choose.")
    (directory / "guides/an example.png").write_bytes(create_image("example"))
    (directory / "guide.md").write_text("A knife has a blade.")


def run_inspect_eval(*arguments):
    """Run the `inspect eval` command of docs/models.md with the mock model and the additional `arguments`."""
    pytest.importorskip("inspect_ai")
    documentation = (REPOSITORY_ROOT / "docs/models.md").read_text()
    command = re.search(r"^inspect (eval zoobench.*?)\n(?=zoo)", documentation, re.M | re.S)[1]
    command = re.sub(r"--model \S+", "--model mock/always-right", command.replace("\\\n", ""))
    request_log_path = Path("requests.jsonl")
    request_log_path.write_text("")
    environment = os.environ | {
        "MOCK_REQUEST_LOG": str(request_log_path),
        "MOCK_LABELS": "labels.json",
        "PYTHONPATH": str(REPOSITORY_ROOT / "tests/commands"),
        "XDG_DATA_HOME": str(Path.cwd()),
    }
    process = subprocess.run(
        [sys.executable, "-c", INSPECT_SCRIPT, *shlex.split(command), "--display", "none", *arguments],
        env=environment,
        capture_output=True,
        text=True,
    )
    return Evaluation(process, [json.loads(line) for line in request_log_path.read_text().splitlines()])


def test_real_images_are_frozen_evaluated_compared_and_verified(create_real_campaign):
    pool = shutil.copytree(DATA_DIRECTORY / "shapes/edge", Path("pool"), copy_function=shutil.copyfile)
    pool.chmod(0o700)
    add_guides(pool)
    settings_toml = (
        '[votes]\nfile = "votes.csv"\n[targets]\nfile = "targets.csv"\n[selection]\nsize = 48\nstrata = "target"'
    )
    (pool / "campaign.toml").write_text(settings_toml + PROMPT_TOML)
    run_cli("prepare", pool, "--out", "benchmark")
    pool.rename("moved-pool")
    subjects = read_rows(Path("benchmark/targets.csv"))
    labels_by_data_url = {
        encode_data_url(Path("benchmark", subject["image"]).read_bytes()): subject["target"] for subject in subjects
    }
    Path("labels.json").write_text(json.dumps(labels_by_data_url))

    for has_guides in (True, False):
        evaluation = run_inspect_eval("-T", f"tutorial={has_guides}", "-T", f"field_guide={has_guides}")
        assert evaluation.process.returncode == 0, evaluation.process.stderr
        assert sorted(subject_image for *_, subject_image, _ in evaluation.requests) == sorted(labels_by_data_url)
        # The requests differ only in the subject's image, so their text cannot leak a target.
        (shared_parts,) = {(*guide_parts, instruction) for *guide_parts, _, instruction in evaluation.requests}
        shared_text = "".join(shared_parts)
        for guide_content in ("Look closely. An outline", encode_data_url(create_image("example")), "blade"):
            assert (guide_content in shared_text) == has_guides
        assert ".png" not in shared_text
        assert re.findall(r"^- (.*)", shared_text, re.M) == sorted(set(labels_by_data_url.values()))
        assert re.search(r"Which object is this\?.*ANSWER: label", shared_parts[-1], re.S)

    comparison = json.loads(run_cli("compare", "benchmark", "--json").stdout)
    assert {model["name"]: model["score"] for model in comparison["models"]} == {
        "mock/always-right (tutorial, field guide)": 1,
        "mock/always-right (no tutorial, no field guide)": 1,
    }
    first_model, second_model = comparison["models"]
    assert first_model["settings"]["reasoning_effort"] == "low"
    assert "49 images" in run_cli("verify", "benchmark").stdout
    shutil.copy(Path("benchmark", second_model["file"]), Path("benchmark", first_model["file"]))
    shutil.copy(Path("benchmark", subjects[0]["image"]), Path("benchmark", subjects[1]["image"]))
    message = run_cli_expecting_error("verify", "benchmark")
    assert f"the run {first_model['file']} changed" in message
    assert f"the image {subjects[1]['image']} changed" in message


@pytest.mark.slow
def test_every_subject_image_is_sent_and_subject_without_image_is_an_error(create_campaign):
    locations = ["z.png", "https://example.org/clip.mp4", "a.png"]
    targets = [["subject_id", "target", "image"], [1, "A", json.dumps(locations)], [2, "B", "a.png"]]
    pool = create_campaign(
        {1: "AX", 2: "B"},
        targets,
        votes_toml='exclude = "X"',
        suffix_toml=f"[labels]\nA = []\nB = []\nX = []\n[selection]{PROMPT_TOML}",
    )
    add_guides(pool)
    for file_name in ("z.png", "a.png"):
        (pool / file_name).write_bytes(create_image_with_metadata(file_name, "png"))
    run_cli("prepare", pool, "--out", "benchmark")
    z_data_url = encode_data_url(create_image("z.png"))
    a_data_url = encode_data_url(create_image("a.png"))
    Path("labels.json").write_text(json.dumps({a_data_url: "A"}))
    requests = run_inspect_eval("-T", "tutorial=false").requests
    images_per_request = [images for _field_guide, *images, _instruction in requests]
    assert sorted(images_per_request, key=len) == [[a_data_url], [z_data_url, a_data_url]]
    *_, instruction = requests[0]
    assert re.findall(r"^- (.*)", instruction, re.M) == ["A", "B"]
    (pool / "z.png").write_bytes(create_image("another"))
    run_cli("prepare", pool, "--out", "benchmark", "--replace")
    assert "the model was shown a different version of the image z.png" in run_cli_expecting_error(
        "compare", "benchmark"
    )
    replace_in_file(Path("benchmark/targets.csv"), "B,a.png", "B,https://example.org/clip.mp4")
    evaluation = run_inspect_eval()
    assert evaluation.process.returncode == 1
    assert evaluation.requests == []
    assert evaluation.process.stderr.startswith("Error: subject 2 has no image")


@pytest.mark.slow
def test_review_sheet_and_frozen_targets_preserve_image_order(create_campaign):
    # With 11 images, neither the URLs nor the keys ("10" < "2") sort in index order.
    image_urls = [f"https://example.org/{stem}.png" for stem in "lkjihgfedcb"]
    pool = create_campaign(
        {1: "A", 2: "B"}, {1: "A", 2: "B"}, suffix_toml='[selection]\nreview = "review.csv"\nsubjects = "subjects.csv"'
    )
    locations = json.dumps({str(index): url for index, url in enumerate(image_urls)}, sort_keys=True)
    write_rows(
        pool / "subjects.csv", [["subject_id", "locations"], [1, locations], [2, '{"0": "https://example.org/a.png"}']]
    )
    run_cli("prepare", pool, "--out", "frozen")
    review_rows_by_id = {row["subject_id"]: row for row in read_rows(pool / "review.csv")}
    assert [cell for column, cell in review_rows_by_id["1"].items() if column.startswith("image")] == image_urls
    write_rows(pool / "review.csv", [["subject_id", "decision"], [1, "approve"], [2, "approve"]])
    run_cli("prepare", pool, "--out", "frozen")
    assert [row["image"] for row in read_rows(Path("frozen/targets.csv"))] == [
        json.dumps(image_urls),
        "https://example.org/a.png",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tutorial_text", "expected_message"),
    [
        ("![](../../outside.png)", "not an image file inside the campaign directory"),
        ("![](missing.png)", "missing.png is not an image file"),
        ('<img src="a.png">', "would not be shown"),
    ],
)
def test_invalid_image_reference_in_guide_is_rejected(create_campaign, tmp_path, tutorial_text, expected_message):
    pool = create_campaign({1: "A"}, {1: "A"}, suffix_toml=f"[selection]{PROMPT_TOML}")
    add_guides(pool)
    (tmp_path / "outside.png").write_bytes(b"private")
    (pool / "guides/tutorial.md").write_text(tutorial_text)
    assert expected_message in run_cli_expecting_error("prepare", pool, "--out", "frozen")


@pytest.mark.slow
def test_offered_labels_omit_excluded_and_rare_choices(create_campaign):
    targets = {1: "A", 2: "B"}
    directory = create_campaign({1: "AAAAAACCD", 2: "BBBBBBXX"}, targets, votes_toml='exclude = "X"')
    assert query_column(directory, "from offered_labels") == ["A", "B", "C"]
    directory = create_campaign({1: "A" * 50 + "CC", 2: "B"}, targets)
    assert query_column(directory, "from offered_labels") == ["A", "B"]
    directory = create_campaign({1: "AAB"}, {1: "A"})
    assert 'offered only "A"' in run_cli_expecting_error("query", directory, "from offered_labels")


def test_task_pattern_extracts_answer_from_response(create_campaign):
    pattern = pytest.importorskip("zoobench_duck.commands.inspect_task").ANSWER_PATTERN
    responses = {
        0: "ANSWER: cat\nReason for this answer: whiskers",
        1: "My answer: ANSWER: *cat*",
        2: "Final answer:\ncat",
        3: "ANSWER: **cat**.",
        4: "ANSWER: ***",
        5: "It is a cat.",
    }
    targets = {0: "cat", 1: "cat", 2: "cat", 3: "cat", 4: "***", 5: "cat"}
    votes = {subject_id: [target] for subject_id, target in targets.items()}
    runs_toml = f"[[runs]]\nfile = 'runs/m.csv'\nextract = '{pattern}'"
    directory = create_campaign(votes, targets, suffix_toml=runs_toml, runs={"m": responses})
    answers = query_column(directory, "select answer from answers order by subject_id")
    assert answers == ["cat", "cat", "cat", "cat", "***", None]


def test_numbered_image_columns_are_read_and_first_round_reports_unusable_images(create_campaign):
    targets = [["subject_id", "target", "image", "Image 2"], [1, "A", "https://example.org/a.png", "../b.png"]]
    pool = create_campaign({1: "A"}, targets, suffix_toml='[selection]\nreview = "review.csv"')
    assert "Cannot use 1 image, such as ../b.png" in run_cli("prepare", pool, "--out", "frozen").stdout
    assert read_rows(pool / "review.csv")[0]["image_2"] == "../b.png"
