"""Writing a site or a page's image directory never loses a user's file."""

import json
import shutil
from pathlib import Path

import pytest

from tests.conftest import replace_in_file, run_cli, run_cli_expecting_error, snapshot_directory
from tests.images import MARKER, create_image, create_image_with_metadata
from zoobench_duck.output import page_images
from zoobench_duck.storage.transaction import open_transaction

pytestmark = pytest.mark.usefixtures("copy_second_release")


@pytest.fixture(autouse=True)
def disable_image_embedding(monkeypatch):
    monkeypatch.setattr(page_images, "MAX_EMBEDDED_BYTES", 0)


@pytest.mark.slow
def test_report_does_not_overwrite_a_users_page():
    for name in ("index.html", "frozen/index.html"):
        Path("docs", name).parent.mkdir(exist_ok=True)
        Path("docs", name).write_text("mine")
    before = snapshot_directory("docs")
    message = run_cli_expecting_error("report", "suite", "-o", "docs")
    assert "docs/frozen/index.html is a file that zoobench-duck did not write; docs/index.html is" in message
    assert snapshot_directory("docs") == before


@pytest.mark.slow
def test_a_site_without_a_manifest_is_backed_up_and_rewritten():
    shutil.copytree("site/frozen", "site/as-published")
    Path("site/frozen/page-images/2026.pdf").write_text("mine")
    Path("site/frozen/page-images/9.jpg").write_text("mine")
    replace_in_file(Path("site/index.html"), "<h1>", "<h1>My banner ")
    before = snapshot_directory("site")
    assert "zoobench-backup/site-1" in run_cli("report", "suite", "-o", "site").stderr
    after, backup = snapshot_directory("site"), snapshot_directory("suite/zoobench-backup/site-1")
    assert set(backup) == {
        "index.html",
        "frozen/index.html",
        "frozen/page-images/1.jpg",
        "frozen/page-images/2.jpg",
        "frozen/page-images/3.jpg",
    }
    assert before.items() <= (after | backup).items()
    assert not [name for name, content in after.items() if MARKER.encode() in content and "published" not in name]
    assert run_cli("report", "suite", "-o", "site").stderr == ""


@pytest.mark.slow
def test_a_manifest_cannot_name_a_file_outside_its_directory():
    run_cli("report", "suite", "-o", "new")
    manifest = json.loads(Path("new/zoobench-manifest.json").read_text())
    shutil.copy("new/index.html", "mine.html")
    manifest["files"]["../mine.html"] = manifest["files"]["index.html"]
    Path("new/zoobench-manifest.json").write_text(json.dumps(manifest))
    assert "is not a path within the directory" in run_cli_expecting_error("report", "suite", "-o", "new")
    assert Path("mine.html").exists()


@pytest.mark.slow
def test_concurrent_writes_to_a_site_are_rejected():
    with open_transaction(Path("new")):
        assert "another command is writing new" in run_cli_expecting_error("report", "suite", "-o", "new")


@pytest.mark.slow
def test_a_large_page_links_to_stripped_image_copies_and_removes_stale_ones(create_campaign):
    directory = create_campaign(
        {1: "A", 2: "A"}, [["subject_id", "target", "image"], [1, "A", "a.jpg"], [2, "A", "b.png"]]
    )
    (directory / "a.jpg").write_bytes(create_image_with_metadata(1, "jpg"))
    (directory / "b.png").write_bytes(create_image(2))
    run_cli("compute", directory)
    run_cli("report", directory, "-o", "public/page.html")
    copies = sorted(Path("public/page-images").glob("*g"), key=lambda path: path.suffix)
    assert [path.read_bytes() for path in copies] == [create_image(1, "jpg"), create_image(2)]
    assert all(f'"./page-images/{path.name}"' in Path("public/page.html").read_text() for path in copies)
    (directory / "a.jpg").unlink()
    run_cli("report", directory, "-o", "public/page.html")
    assert [path.exists() for path in copies] == [False, True]


@pytest.mark.slow
def test_image_paths_through_a_symlink_to_the_campaign_stay_distinct(create_campaign, tmp_path):
    link = tmp_path / "link"
    targets = [["subject_id", "target", "image"], [1, "A", f"{link}/1/a.png"], [2, "A", f"{link}/2/a.png"]]
    directory = create_campaign({1: "A", 2: "A"}, targets)
    link.symlink_to(directory)
    for index in (1, 2):
        (directory / str(index)).mkdir()
        (directory / f"{index}/a.png").write_bytes(create_image(index))
    run_cli("compute", directory)
    run_cli("report", directory, "-o", "page.html")
    assert all(f'"{index}/a.png":"./page-images/' in Path("page.html").read_text() for index in (1, 2))
