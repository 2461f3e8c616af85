"""A marker is written to every input that can identify a person, and must appear in no output."""

import base64
import hashlib
import json
import re
from pathlib import Path

import duckdb
import pytest

import zoobench_duck
from tests import exports
from tests.conftest import replace_in_file, run_cli
from tests.images import IMAGE_FORMATS, create_image_with_metadata
from tests.made_up import write_rows
from zoobench_duck.config.public_paths import redact_model_name, redact_settings
from zoobench_duck.output import page_images

MARKER = "login-"
"""The prefix of every login in the synthetic inputs, and of the text in their images' metadata."""


def write_vote_table(path):
    """Write votes to `path` as a plain table, and return the TOML for [votes]."""
    header = ["vote_id", "subject_id", "volunteer", "choice", "status", "comment", f"{MARKER}as-a-header"]
    rows = []
    for subject_id in range(4):
        rows += [
            [f"{MARKER}{subject_id}-0", subject_id, f"{MARKER}0", "A", "ok", f"I am {MARKER}0", MARKER],
            [f"{MARKER}{subject_id}-1", subject_id, f"{MARKER}1", "A", "ok", f"I am {MARKER}1", MARKER],
            [f"{MARKER}{subject_id}-2", subject_id, f"{MARKER}2", "B", "spam", f"I am {MARKER}2", MARKER],
            [f"{MARKER}{subject_id}-3", subject_id, f"{MARKER}3", "B", f"ask {MARKER}3", f"I am {MARKER}3", MARKER],
        ]
    write_rows(path, [header, *rows])
    return "drop = { status = 'spam', comment = '' }"


def write_export(path):
    """Write votes to `path` as a Zooniverse export, and return the TOML for [votes]."""
    cells = {"user_id": f"{MARKER}id", "user_ip": f"{MARKER}ip", "metadata": json.dumps({"session": MARKER})}
    free_text = exports.build_question(f"I am {MARKER}0", "T4")
    rows = [exports.build_row(subject_id, choice, free_text, **cells) for subject_id in range(4) for choice in "AAB"]
    exports.write_export(path, rows)
    return "task = 'T1'"


def hash_directory_path(directory):
    return f"...{hashlib.sha256(directory.encode()).hexdigest()[:6]}"


def write_runs(home):
    """Write a CSV run and an Inspect log to `home`, outside the campaign, and return their [[runs]] TOML."""
    answer_rows = [[subject_id, "A", f"{MARKER}1"] for subject_id in range(4)]
    write_rows(home / "table.csv", [["subject_id", "answer", "c7"], *answer_rows])
    evaluation = {
        "created": "2026-10-01T10:00:00Z",
        "model": f"hf/{home}/checkpoint",
        "task_args": {"campaign": str(home), "template": f"{home}/prompt.txt"},
        "task_file": f"{home}/task.py",
    }
    samples = [
        {"id": subject_id, "output": {"completion": "A"}, "metadata": {"path": str(home)}} for subject_id in range(3)
    ]
    samples.append({"id": 3, "error": {"message": f"no such file: {home}/3.png"}})
    log_path = home / "2026-10-01T10-00-00_task.json"
    log_path.write_text(json.dumps({"status": "success", "eval": evaluation, "samples": samples}))
    return f"""
[[runs]]
file = '{home}/table.csv'
keep.c7 = '{MARKER}1'
settings = {{ weights = ['{home}/weights.bin'] }}
[[runs]]
file = '../../{home.name}/{log_path.name}'
"""


def read_published_text(path):
    """Return the text of `path`, followed by its decoded base64 images and, for a database, all its rows."""
    content = path.read_bytes()
    content += b"".join(map(base64.b64decode, re.findall(rb";base64,([\w+/=]+)", content)))
    if path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as connection:
            for schema, table in connection.sql("select schema_name, table_name from duckdb_tables()").fetchall():
                content += repr(connection.sql(f"from {schema}.{table}").fetchall()).encode()
    return content.decode(errors="replace")


@pytest.mark.slow
@pytest.mark.parametrize("write_votes", [write_vote_table, write_export])
def test_no_output_contains_marker(write_votes, create_suite, tmp_path, monkeypatch):
    home = tmp_path / f"{MARKER}home"
    pool = home / "pool"
    frozen_directory = Path("public/frozen")
    pool.mkdir(parents=True)
    votes_toml = write_votes(pool / "votes.csv")
    runs_toml = write_runs(home)
    for extension in IMAGE_FORMATS:
        (pool / f"a.{extension}").write_bytes(create_image_with_metadata(1, extension))
    images = [json.dumps([str(pool / f"a.{extension}"), str(home / "outside.png")]) for extension in IMAGE_FORMATS]
    targets = [[subject_id, "A", image, f"{MARKER}expert"] for subject_id, image in enumerate(images)]
    write_rows(pool / "targets.csv", [["subject_id", "target", "image", "expert"], *targets])
    (pool / "team.txt").write_text(f"{MARKER}1\n{MARKER}absent\n")
    (pool / "tutorial.md").write_text("![An example](a.jpg)")
    (pool / "campaign.toml").write_text(
        f"[votes]\nfile = '{pool}/votes.csv'\nexclude_volunteers = '{pool}/team.txt'\n{votes_toml}\n"
        f"[targets]\nfile = 'targets.csv'\n[prompt]\ntutorial = '{pool}/tutorial.md'\n[selection]\n{runs_toml}"
    )

    run_cli("prepare", pool, "--out", frozen_directory)
    assert len(list(frozen_directory.glob("a.*"))) == len(IMAGE_FORMATS)
    write_rows(frozen_directory / "runs/m.csv", [["subject_id", "answer"], [0, "A"], [1, "A"], [2, "A"], [3, "A"]])
    suite_arguments = [create_suite(pool, tmp_path / frozen_directory), "--out", "public/results"]
    run_cli("compute", *suite_arguments, "-o", "public/compute.txt")
    for extension in ("txt", "json", "md", "csv", "tex"):
        run_cli("compare", *suite_arguments, "-o", f"public/leaderboard.{extension}")
    run_cli("report", *suite_arguments, "-o", "public/site")
    run_cli("report", pool, "--out", "public/results/pool", "-o", "public/note.md")
    monkeypatch.setattr(page_images, "MAX_EMBEDDED_BYTES", 0)
    run_cli("report", pool, "--out", "public/results/pool", "-o", "public/page.html")
    run_cli("verify", *suite_arguments)

    # The pool's database stores targets.csv verbatim, so remove the absolute paths and rebuild it before the check.
    (pool / "targets.csv").write_text(
        (pool / "targets.csv").read_text().replace(f"{pool}/", "").replace(f"{home}/", "")
    )
    for command in ("compute", "compare"):
        run_cli(command, *suite_arguments)

    assert f"hf/{hash_directory_path(f'{home}/')}/checkpoint" in Path("public/leaderboard.txt").read_text()
    published_paths = [path for path in Path("public").rglob("*") if path.is_file()]
    assert [path for path in published_paths if MARKER in read_published_text(path)] == []


@pytest.mark.slow
def test_stored_comparison_with_unredacted_path_verifies(create_campaign, tmp_path):
    write_rows(tmp_path / "m.csv", [["subject_id", "answer"], [1, "A"]])
    directory = create_campaign({1: "A"}, {1: "A"}, suffix_toml="[[runs]]\nfile = '../m.csv'")
    run_cli("compute", directory)
    assert zoobench_duck.compare(directory)["models"][0]["file"] == ".../m.csv"
    replace_in_file(directory / "comparison.json", ".../m.csv", "../m.csv")
    run_cli("verify", directory)


def test_only_paths_in_run_settings_are_redacted():
    non_paths = [
        "/no_think Answer",
        r"\boxed{label}",
        "/v1/chat/completions",
        "https://example.org/a/b",
        "a/b/c",
        "1 / 2",
    ]
    assert redact_settings(non_paths) == non_paths
    for directory in ("/home/ann/x/", "~/", "C:\\Users\\ann\\", "C:\\Users\\Ann Lee\\", "../ann/", "file:///home/ann/"):
        expected = {"command": f"serve --model={hash_directory_path(directory)}/final --log a/b"}
        assert redact_settings({"command": f"serve --model={directory}final --log a/b"}) == expected
    expected_name = f"hf/{hash_directory_path('/home/ann/')}/final"
    assert redact_settings("hf//home/ann/final") == redact_model_name("hf//home/ann/final") == expected_name
