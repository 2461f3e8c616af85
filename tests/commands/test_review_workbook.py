"""Appending subjects to the review workbook preserves its existing content."""

import openpyxl
import pytest

from tests.conftest import run_cli, run_cli_expecting_error
from tests.workbooks import edit_sheet_xml, read_members, write_members

SELECTION_TOML = "[selection]\nsize = 2\nreview = 'review.xlsx'"
SHEET_MEMBER = "xl/worksheets/sheet1.xml"


@pytest.mark.slow
def test_subjects_are_appended_after_last_nonblank_row_and_other_content_is_preserved(create_campaign):
    pool = create_campaign(dict.fromkeys(range(5), "A"), dict.fromkeys(range(5), "A"), suffix_toml=SELECTION_TOML)
    workbook_path = pool / "review.xlsx"
    run_cli("prepare", pool, "--out", "frozen")
    workbook = openpyxl.load_workbook(workbook_path)
    for row_number in range(2, 1001):
        workbook.active.cell(row_number, 3).fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    workbook.active["C2"] = "reject"
    workbook.active["C3"] = "reject"
    workbook.active["B4"] = " "
    workbook.copy_worksheet(workbook.active)
    workbook.save(workbook_path)
    drawing = b'<drawing xmlns:r="urn:relationships" r:id="rId1"/>'
    edit_sheet_xml(workbook_path, b"</worksheet>", drawing + b"</worksheet>")
    members_before = read_members(workbook_path) | {"xl/drawings/drawing1.xml": b"<note>Ask the lab</note>"}
    write_members(workbook_path, members_before)

    assert "Awaiting review: 2 subjects" in run_cli("prepare", pool, "--out", "frozen").stdout
    members_after = read_members(workbook_path)
    assert drawing in members_after[SHEET_MEMBER]
    assert members_after | {SHEET_MEMBER: b""} == members_before | {SHEET_MEMBER: b""}
    rows = list(openpyxl.load_workbook(workbook_path, read_only=True).active.iter_rows(max_col=3))
    assert [row_number for row_number, row in enumerate(rows, 1) if row[0].value] == [1, 2, 3, 4, 5]
    assert {row[2].fill.fgColor.rgb for row in rows[1:]} == {"00FFFF00"}


def test_control_character_in_subject_id_is_rejected(create_campaign):
    pool = create_campaign({"a\v1": "A", "b": "B"}, None, suffix_toml=SELECTION_TOML)
    assert "control character in 'a\\x0b1'" in run_cli_expecting_error("prepare", pool, "--out", "frozen")
    assert not (pool / "review.xlsx").exists()
