"""The error for an unsupported file identifies its format and the expected input."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests import exports
from tests.conftest import replace_in_file, run_cli, run_cli_expecting_error
from tests.exports import build_row

DRAWING_ANNOTATION = {"task": "T0", "task_label": "Mark it", "value": [{"x": 1, "y": 2, "tool": 0}]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("workflow_id,display_name,version,tasks\n1,a,1,{}\n", "a workflows export"),
        ('[{"id": 1, "annotations": [{"completed_by": 1}]}]', "from Label Studio. Export the project as CSV"),
        ('{"subject_id": 1, "choice": "A"}\n', "this is JSON, not a table"),
        ("subject_id,login-a,login-b,login-c\n1,A,A,B\n2,B,,B\n", "a wide table, with a column for each rater"),
        ("image,login-a,login-b\nx.png,A,B\ny.png,B,B\n", "a wide table"),
        ("subject_id,label,truth\n1,A,A\n1,B,A\n", 'no column is named "choice"'),
    ],
)
def test_compute_and_init_identify_an_unsupported_format(create_campaign, content, expected_message):
    directory = create_campaign(content.encode(), {1: "A"})
    assert expected_message in run_cli_expecting_error("compute", directory)
    assert expected_message in run_cli_expecting_error("init", "mine", "--votes", directory / "votes.csv")


@pytest.mark.slow
def test_drawing_tasks_are_rejected(create_campaign):
    drawing_only_path = exports.write_export(Path("only.csv"), [build_row(1, DRAWING_ANNOTATION)])
    message = run_cli_expecting_error("init", "mine", "--votes", drawing_only_path)
    assert "task T0 contains drawings, which cannot be scored" in message
    mixed_path = exports.write_export(Path("both.csv"), [build_row(1, DRAWING_ANNOTATION, "A")])
    assert "task T0 contains drawings" in run_cli_expecting_error("init", "mine", "--votes", mixed_path, "--task", "T0")
    output = run_cli("init", "mine", "--votes", mixed_path).stdout
    assert "drawings, which cannot be scored" in output
    assert "task T1." in output
    directory = create_campaign([build_row(1, DRAWING_ANNOTATION)], {1: "A"}, votes_toml='task = "T0"')
    assert "are drawings" in run_cli_expecting_error("compute", directory)


def test_a_strict_ooxml_workbook_is_rejected(create_campaign):
    directory = create_campaign({}, {1: "A"})
    workbook = openpyxl.Workbook()
    workbook.active.append(["subject_id", "choice"])
    workbook.save("transitional.xlsx")
    with (
        zipfile.ZipFile("transitional.xlsx") as transitional_archive,
        zipfile.ZipFile(directory / "votes.xlsx", "w") as strict_archive,
    ):
        for member_name in transitional_archive.namelist():
            content = transitional_archive.read(member_name)
            content = content.replace(
                b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
                b"http://purl.oclc.org/ooxml/spreadsheetml/main",
            )
            content = content.replace(
                b"http://schemas.openxmlformats.org/officeDocument/2006/relationships",
                b"http://purl.oclc.org/ooxml/officeDocument/relationships",
            )
            strict_archive.writestr(member_name, content)
    replace_in_file(directory / "campaign.toml", "votes.csv", "votes.xlsx")
    assert 'Save it as "Excel Workbook (.xlsx)"' in run_cli_expecting_error("compute", directory)
