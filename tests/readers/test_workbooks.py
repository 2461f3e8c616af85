"""No vote in a workbook is lost."""

import re
import subprocess

import pytest

import zoobench_duck
from tests.conftest import CLI_COMMAND, compute_scores, replace_in_file, run_cli, run_cli_expecting_error
from tests.workbooks import edit_sheet_xml, write_workbook

HEADER = ["subject_id", "choice"]


@pytest.fixture
def create_workbook_campaign(create_campaign):
    def create_workbook_campaign(sheets):
        directory = create_campaign({1: ["A"]}, {1: "A"})
        write_workbook(directory / "votes.xlsx", sheets)
        replace_in_file(directory / "campaign.toml", "votes.csv", "votes.xlsx")
        return directory

    return create_workbook_campaign


WEEKLY_SHEETS = {
    "Read me": [["Made-up votes"]],
    "Week 1": [HEADER, [1, "A"]],
    "Week 2": [["A title"], ["Choice", "note", "Subject ID"], ["B", "", 1], ["B", "", 1], ["A", "", 1]],
    "Week 3": [HEADER],
}


@pytest.mark.slow
def test_a_second_sheet_with_the_same_columns_requires_the_sheets_setting(create_workbook_campaign):
    directory = create_workbook_campaign(WEEKLY_SHEETS)
    suggested_toml = re.search(r"sheets = \[.*?]", run_cli_expecting_error("compute", directory)).group()
    assert suggested_toml == 'sheets = ["Week 1", "Week 2"]'
    replace_in_file(directory / "campaign.toml", "[votes]", f"[votes]\n{suggested_toml}")
    both_sheets_result = zoobench_duck.compute(directory)
    replace_in_file(directory / "campaign.toml", '"Week 1", ', "")
    second_sheet_result = zoobench_duck.compute(directory)
    assert compute_scores(both_sheets_result).average_volunteer == 2 / 4
    assert compute_scores(second_sheet_result).average_volunteer == 1 / 3
    assert both_sheets_result["fingerprint"] != second_sheet_result["fingerprint"]


@pytest.mark.slow
def test_init_accepts_sheets_and_a_frozen_campaign_requires_none(create_workbook_campaign):
    directory = create_workbook_campaign(WEEKLY_SHEETS)
    file_options = ["--votes", directory / "votes.xlsx", "--targets", directory / "targets.csv"]
    assert "--sheet" in run_cli_expecting_error("init", "pool", *file_options)
    run_cli("init", "pool", *file_options, "--sheet", "Week 1", "--sheet", "Week 2")
    replace_in_file(directory.parent / "pool/campaign.toml", "# [selection]", "[selection]")
    run_cli("prepare", "pool", "--out", "frozen")
    assert compute_scores("frozen").average_volunteer == 2 / 4


@pytest.mark.slow
def test_a_formula_requires_a_stored_value(create_workbook_campaign):
    directory = create_workbook_campaign({"Votes": [[*HEADER, "unused"], [1, "A", "=1+1"], [1, '=UPPER("b")']]})
    path, uncalculated_cell = directory / "votes.xlsx", b'<c r="B3"><f>UPPER("b")</f><v /></c>'
    original_content = path.read_bytes()
    for cell in (uncalculated_cell, b'<c r="B3"><f>UPPER("b")</f><v>0</v></c>'):
        edit_sheet_xml(path, uncalculated_cell, cell)
        assert "line 3: a formula has no stored value" in run_cli_expecting_error("compute", directory)
        path.write_bytes(original_content)
    for stored_value, expected_score in ((b"B", 0.5), (b"", 1)):
        edit_sheet_xml(path, uncalculated_cell, b'<c r="B3" t="str"><f>UPPER("b")</f><v>%s</v></c>' % stored_value)
        assert compute_scores(directory).average_volunteer == expected_score
        path.write_bytes(original_content)


@pytest.mark.slow
def test_an_unknown_extension_gives_no_warning(create_workbook_campaign):
    directory = create_workbook_campaign({"Votes": [HEADER, [1, "A"]]})
    extension = b'<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"/></extLst></worksheet>'
    edit_sheet_xml(directory / "votes.xlsx", b"</worksheet>", extension)
    process = subprocess.run([*CLI_COMMAND, "compute", directory], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows_xml", "expected_message"),
    [
        (b'<row r="2000000000"/>', "over the limit of 1,048,576 rows"),
        (b'<row r="1048576"><c r="A1048576"><v>1</v></c></row>', "filled to its last row"),
        (b"<row/>" * 5_000_000, "decompresses to over its limit"),
    ],
    ids=["over-row-limit", "at-row-limit", "over-decompression-limit"],
)
def test_a_sheet_at_or_over_a_limit_is_rejected(create_workbook_campaign, rows_xml, expected_message):
    directory = create_workbook_campaign({"Votes": [HEADER, [1, "A"]]})
    edit_sheet_xml(directory / "votes.xlsx", b"</sheetData>", rows_xml + b"</sheetData>")
    assert expected_message in run_cli_expecting_error("compute", directory)
