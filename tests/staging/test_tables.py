import gzip

import duckdb
import openpyxl
import pytest

import zoobench_duck
from tests.conftest import BaselineScores, compute_scores, query_column, replace_in_file, run_cli_expecting_error
from tests.made_up import write_rows

CSV_FILES = {
    "votes.csv": "subject_id,choice\n123,NA\n123,007\n45,007\n45,007\n6,None\n6,Yes\n",
    "targets.csv": "subject_id,target\n123,NA\n45,007\n6,Yes\n",
    "runs/m.csv": "subject_id,answer\n123,NA\n45,7\n6,Yes\n",
}
CSV_TRANSFORMS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line endings": lambda text: text.replace("\n", "\r\n", 2),
    "no trailing newline": str.rstrip,
    "title": lambda text: 'My "table", 2024\n\n' + text,
    "title and semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\n", "\n,\n\n  \n"),
    "header case and whitespace": lambda text: text.replace("subject_id,", " Subject ID , "),
    "extra columns": lambda text: "".join(f'x,{line},"a,\nb",\n' for line in text.splitlines()),
    "short rows": lambda text: text.replace("\n", ",notes\n", 1),
    "ids as decimals": lambda text: text.replace("123,", "123.0,"),
    "padded": lambda text: text.replace(",", " , "),
}


def create_reference_campaign(create_campaign):
    directory = create_campaign({}, {}, runs={"m": {}})
    for file_name, text in CSV_FILES.items():
        (directory / file_name).write_text(text)
    return directory


def assert_reference_results(directory):
    result = zoobench_duck.compute(directory)
    expected_scores = BaselineScores(average_volunteer=2 / 3, volunteer_plurality=2 / 3, permutation_reference=1 / 3)
    assert compute_scores(result) == pytest.approx(expected_scores)
    assert result["ledger"] == {"retained": 6}
    assert query_column(directory, "select score from model_scores") == [2 / 3]


@pytest.mark.slow
@pytest.mark.parametrize("variant", CSV_TRANSFORMS)
def test_csv_variants_give_the_same_results(create_campaign, variant):
    directory = create_reference_campaign(create_campaign)
    for file_name, text in CSV_FILES.items():
        (directory / file_name).write_bytes(CSV_TRANSFORMS[variant](text).encode())
    assert_reference_results(directory)


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["xlsx", "parquet", "csv.gz"])
def test_other_file_formats_give_the_same_results(create_campaign, extension):
    directory = create_reference_campaign(create_campaign)
    for file_name, text in CSV_FILES.items():
        csv_path = directory / file_name
        converted_path = directory / file_name.replace("csv", extension)
        if extension == "xlsx":
            workbook = openpyxl.Workbook()
            for line in ["A title", "", *text.splitlines()]:
                workbook.active.append([float(cell) if cell in ("123", "45") else cell for cell in line.split(",")])
            workbook.save(converted_path)
        elif extension == "parquet":
            duckdb.read_csv(str(csv_path), dtype=["double", "varchar"]).write_parquet(str(converted_path))
        else:
            converted_path.write_bytes(gzip.compress(csv_path.read_bytes()))
        csv_path.unlink()
    for role in ("votes", "targets"):
        replace_in_file(directory / "campaign.toml", f"{role}.csv", f"{role}.{extension}")
    assert_reference_results(directory)


def test_rows_that_share_a_vote_id(create_campaign):
    rows = [
        ["vote_id", "subject_id", "choice"],
        ["a", 1, "A"],
        ["a", 1, "a"],
        [2, 1, "A"],
        ["2.0", 1, "B"],
        ["", 1, "B"],
        ["", 1, "B"],
    ]
    result = zoobench_duck.compute(create_campaign(rows, {1: "A"}))
    assert result["ledger"] == {"duplicate": 1, "several_choices": 2, "retained": 3}
    directory = create_campaign([*rows, [2, 2, "A"]], {1: "A", 2: "A"})
    assert "is on subjects 1 and 2" in run_cli_expecting_error("compute", directory)


@pytest.mark.slow
def test_repeats_first_orders_vote_ids_numerically_and_rejects_a_blank_one(create_campaign):
    rows = [
        ["subject_id", "choice", "volunteer", "vote_id"],
        [1, "B", "p", 10],
        [1, "A", " P", "009"],
        [1, "A", "", 1],
        [1, "A", "", 2],
    ]
    votes_toml = 'repeats = "first"'
    (subject,) = zoobench_duck.compute(create_campaign(rows, {1: "A"}, votes_toml=votes_toml))["subjects"]
    assert subject["score"] == 1
    directory = create_campaign([*rows, [1, "A", "p", ""]], {1: "A"}, votes_toml=votes_toml)
    assert "has no id" in run_cli_expecting_error("compute", directory)


def test_a_composite_subject_id(create_campaign):
    columns_toml = 'columns = { subject = ["a", "b"] }'
    votes = [["a", "b", "choice"], ["x", "1.0", "A"], ["x|1", "2", "A"], ["x", "1|2", "B"]]
    targets = [["b", "a", "target"], [1, "x", "A"], ["1|2", "x", "A"]]
    result = zoobench_duck.compute(create_campaign(votes, targets, votes_toml=columns_toml, targets_toml=columns_toml))
    assert {subject["subject_id"]: subject["score"] for subject in result["subjects"]} == {"x|1": 1, "x|1||2": 0}


def test_targets_in_the_votes_file_are_deduplicated(create_campaign):
    rows = [["subject_id", "choice", "target"], [1, "A", "A"], [1, "B", "a"]]
    scores = compute_scores(create_campaign(rows, None, targets_toml='file = "votes.csv"'))
    assert scores == BaselineScores(average_volunteer=0.5, volunteer_plurality=0.5, permutation_reference=1)


def test_metacharacters_in_paths_labels_and_column_names_are_literal(tmp_path):
    directory = tmp_path / "choice=B" / "it's {{ 1 }}"
    injection_text = '{{ 7*7 }}\'); drop table "targets"; -- from raw_votes'
    write_rows(directory / "a[1]*.csv", [["subject_id", injection_text], [1, injection_text], [1, "49"]])
    write_rows(directory / "a1.csv", [["subject_id", injection_text], [1, "wrong file"]])
    write_rows(directory / "t?.csv", [["subject_id", "target"], [1, injection_text]])
    (directory / "campaign.toml").write_text(
        f"[votes]\nfile = 'a[1]*.csv'\ncolumns.choice = '''{injection_text}'''\n[targets]\nfile = 't?.csv'\n[labels]\n"
    )
    (subject,) = zoobench_duck.compute(directory)["subjects"]
    assert subject["target"] == injection_text
    assert subject["score"] == 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("targets", "expected_message"),
    [
        (b"subject_id,target\n1,A\n1,B\n", "line 2 and 3: subject 1 has conflicting targets: A and B"),
        (b"subject_id,target\n1,A\n2, \n", "line 3: subject 2 has a blank target"),
        (b"subject_id,target\n1,A\n,B\n", 'line 3: the target "B" has no subject id'),
        (b"subject_id,target\n1,A\n2,A\n", "line 3: subject 2 is left with no vote"),
        (b"subject_id,target\n2,A\n", "no row matches any subject in the targets"),
        (b"subject_id,target\n1.23E+07,A\n", "line 2: a spreadsheet rounded the subject id 1.23E+07"),
        (b"subject_id,label\n1,A\n", 'no column is named "target". It has: subject_id, label'),
        (b"subject_id,target,Target\n1,A,B\n", 'two columns are named "target"'),
        (b"subject_id,target\n1,A,B\n", "line 2: it has 3 cells"),
        (b'subject_id,target\n1,"A\n2,B\n', "line 2: a quote is unpaired"),
        (b'Title\nsubject_id,target\n1,"A\n2,B\n', "line 3: a quote is unpaired"),
        (b"subject_id,target\n", "no subject is listed"),
        (b"", "the file is empty"),
        (b"subject_id,target\n1,Caf\xe9\n", 'line 2: this is not UTF-8 text. Save it as "CSV UTF-8"'),
        ("subject_id,target\n1,A\n".encode("utf-16"), '"CSV UTF-8"'),
    ],
)
def test_an_invalid_targets_file_is_rejected(create_campaign, targets, expected_message):
    assert expected_message in run_cli_expecting_error("compute", create_campaign({1: ["A"]}, targets))


@pytest.mark.parametrize(
    ("votes", "expected_message"),
    [
        (b"subject_id,choice\n1,A\n1.23E+07,A\n", "line 3: a spreadsheet rounded the id 1.23E+07"),
        (b"subject_id,choice,vote_id\n1,A,1.23E+07\n", "rounded the id 1.23E+07"),
        (b"subject_id,choice\n1,A\n,B\n", "line 3: a vote has no subject id"),
        (b"subject_id,volunteer,choice\n1,login-a,A\n1,login-", "truncated"),
        (b"1,login-a,A\n", 'no column is named "subject_id" or "choice"'),
        (b"PAR1 and no more", "not valid Parquet"),
    ],
)
def test_an_invalid_votes_file_is_rejected(create_campaign, votes, expected_message):
    assert expected_message in run_cli_expecting_error("compute", create_campaign(votes, {1: "A"}))


def test_multiple_vote_files_require_ids_unless_the_id_column_is_disabled(create_campaign):
    directory = create_campaign({1: ["A", "B"]}, {1: "A"})
    write_rows(directory / "more.csv", [["subject_id", "choice"], [1, "A"], [1, "A"]])
    replace_in_file(directory / "campaign.toml", '"votes.csv"', '["votes.csv", "more.csv"]')
    assert "would count twice" in run_cli_expecting_error("compute", directory)
    replace_in_file(directory / "campaign.toml", "[targets]", 'columns.id = ""\n[targets]')
    assert compute_scores(directory).average_volunteer == 0.75


def test_exclude_volunteers_reads_one_login_per_line(create_campaign):
    rows = [["subject_id", "volunteer", "choice", "vote_id"], [1, "Smith, J", "B", "NA"], [1, "Smith", "A", "NA"]]
    directory = create_campaign(rows, {1: "A"}, votes_toml='exclude_volunteers = "team.txt"')
    (directory / "team.txt").write_text('"Smith, J"\nsmiht\n')
    result = zoobench_duck.compute(directory)
    assert compute_scores(result).average_volunteer == 1
    assert result["n_unmatched_names"] == 1
    (directory / "team.txt").write_text("login-a, login-b")
    assert "one login per line" in run_cli_expecting_error("compute", directory)
