"""No command modifies a file, edit or symlink that the user added to an output directory."""

import random
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.conftest import replace_in_file, run_cli, snapshot_directory
from zoobench_duck.cli import cli
from zoobench_duck.output import page_images

COMMAND_ARGUMENTS = {
    "prepare": ["prepare", "pool", "--out", "out", "--replace"],
    "site": ["report", "suite", "-o", "out"],
    "page": ["report", "frozen", "-o", "out/page.html"],
    "compute": ["compute", "frozen", "--out", "out"],
    "compare": ["compare", "frozen", "--out", "out"],
}
MODIFICATION_KINDS = ["sibling", "foreign", "edit", "symlink", "directory symlink"]
TRIAL_COUNT = 2 * len(MODIFICATION_KINDS)


def replace_subject():
    """Change the inputs, so that each command has files to add, replace and delete."""
    replace_in_file(Path("pool/review.csv"), "4,approve,,", "4,reject,,\n1,approve,,")
    replace_in_file(Path("frozen/runs/made-up.csv"), "4,cat", "1,cat")
    run_cli("prepare", "pool", "--out", "frozen", "--replace")


def inject_foreign_file(rng, output_paths, trial_index):
    """Write a foreign file, an edit or a symlink at a random one of `output_paths`, or at a sibling path.

    Return the paths, relative to the output directory, that the command must not modify.
    """
    path = Path("out", rng.choice(output_paths))
    if any(parent.is_symlink() for parent in path.parents):
        return []
    path.parent.mkdir(parents=True, exist_ok=True)
    link_target = Path(f"outside/{trial_index}-{rng.random()}").absolute()
    match MODIFICATION_KINDS[trial_index % len(MODIFICATION_KINDS)]:
        case "sibling":
            path = path.with_stem(rng.choice(["2026", f"{path.stem} copy"]))
            path.write_text("mine")
        case "foreign":
            path.write_text("mine")
        case "edit":
            # The suffix invalidates JSON and TOML but not a database, so a database is overwritten instead.
            # tests/cli/test_failures.py covers edits to a database.
            content = path.read_bytes() if path.exists() and path.suffix != ".duckdb" else b""
            path.write_bytes(content + b"\nmine")
        case "directory symlink" if path.parent != Path("out"):
            path = path.parent
            path.rename(link_target)
            path.symlink_to(link_target)
        case _:
            link_target.write_bytes(path.read_bytes() if path.exists() else b"mine")
            path.unlink(missing_ok=True)
            path.symlink_to(link_target)
    return [path.relative_to("out").as_posix()]


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMAND_ARGUMENTS)
def test_foreign_files_edits_and_symlinks_are_preserved(command, copy_second_release, monkeypatch):
    monkeypatch.setattr(page_images, "MAX_EMBEDDED_BYTES", 0)
    arguments = COMMAND_ARGUMENTS[command]
    run_cli(*COMMAND_ARGUMENTS["compute" if command == "compare" else command])
    if command == "prepare":
        run_cli("compute", "out")
    if command == "compare":
        run_cli(*arguments)
    initial_output = shutil.copytree("out", "initial-output")
    replace_subject()
    if command == "compare":
        run_cli(*COMMAND_ARGUMENTS["compute"])
        shutil.copy("out/baselines.json", initial_output)
    run_cli(*arguments)
    # -o names page.html explicitly, so the command may overwrite it.
    output_paths = sorted({*snapshot_directory("out"), *snapshot_directory(initial_output)} - {"page.html"})

    rng = random.Random(command)
    exit_codes = set()
    Path("outside").mkdir()
    for trial_index in range(TRIAL_COUNT):
        shutil.rmtree("out")
        shutil.copytree(initial_output, "out")
        protected_paths = []
        for _ in range(rng.choice([1, 1, 3])):
            protected_paths += inject_foreign_file(rng, output_paths, trial_index)
        output_before = snapshot_directory("out")
        link_targets_before = snapshot_directory("outside")
        exit_code = CliRunner().invoke(cli, arguments, catch_exceptions=False).exit_code
        output_after = snapshot_directory("out")
        assert [path for path in protected_paths if output_after.get(path) != output_before.get(path)] == []
        assert snapshot_directory("outside") == link_targets_before
        if exit_code == 0:
            assert output_after != output_before
        else:
            assert exit_code == 1
            assert output_after == output_before
        exit_codes.add(exit_code)
    assert exit_codes == {0, 1}
