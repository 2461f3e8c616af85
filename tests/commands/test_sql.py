"""The `query` and `sql` commands, campaign.duckdb and `zoobench_duck.connect`."""

import bz2
import csv
import gzip
import io
import json
import os

import duckdb
import pytest

import zoobench_duck
from tests.conftest import query_column, query_rows, replace_in_file, run_cli, run_cli_expecting_error, run_duckdb_shell
from tests.exports import build_row

STABLE_TABLE_COLUMNS = {
    "targets": "subject_id, target",
    "screened_votes": "subject_id, volunteer, choice, outcome",
    "scored_votes": "subject_id, volunteer, choice, target, score",
    "subject_scores": "subject_id, n_votes, score",
    "subject_pluralities": "subject_id, score",
    "target_frequencies": "target, frequency",
    "baselines": "baseline, score",
    "crowd_curve": "k, score",
}


def generate_script(directory, table):
    return run_cli("sql", directory, table).stdout


@pytest.mark.slow
def test_connect_provides_stable_tables(gravityspy_directory):
    connection = zoobench_duck.connect(gravityspy_directory, tables=["pooled_score"])
    assert len(connection.sql("from pooled_score").fetchall()) == 1
    for table, columns in STABLE_TABLE_COLUMNS.items():
        assert connection.sql(f"select {columns} from {table}").fetchall(), table
    assert len(connection.sql("from model_scores").fetchall()) == 2
    assert not [table for (table,) in connection.sql("show tables").fetchall() if table.startswith("raw_")]


@pytest.mark.slow
@pytest.mark.parametrize("shell_version", ["2", "1.4"])
def test_database_is_self_contained_in_duckdb_shell(gravityspy_directory, shell_version):
    program = os.environ.get("DUCKDB_1_4") if shell_version == "1.4" else None
    if shell_version == "1.4" and not program:
        pytest.skip("set DUCKDB_1_4 to a DuckDB 1.4 shell")
    expected_score = zoobench_duck.compute(gravityspy_directory, "out")["baselines"]["average_volunteer"]["score"]
    (gravityspy_directory / "classifications.csv").unlink()

    def query_database(sql):
        return run_duckdb_shell(sql, "-readonly", "out/campaign.duckdb", program=program)

    assert query_database("select score from baselines limit 1;") == [{"score": expected_score}]
    assert query_database("select score('a', 'a') as score;") == [{"score": 1}]
    tables = query_database("select name as table_name, comment from contents;")
    assert {table["table_name"] for table in tables} >= set(STABLE_TABLE_COLUMNS) - {"crowd_curve"}
    assert all(table["comment"].startswith("One row per") for table in tables)


@pytest.mark.slow
@pytest.mark.parametrize("table", ["baselines", "ledger", "crowd_curve", "model_differences", "sensitivity"])
def test_script_in_duckdb_shell_matches_query(gravityspy_directory, table):
    replace_in_file(gravityspy_directory / "targets.csv", "90000005,70 Hz Line\n", "")
    script = generate_script(gravityspy_directory, table)
    assert "SYNTHETIC" in script.splitlines()[1]
    assert run_duckdb_shell(script) == query_rows(gravityspy_directory, f"from {table}")


@pytest.mark.slow
def test_script_reads_every_row_or_fails_after_input_changes(create_campaign):
    header = b"subject_id,choice,note\n"
    long_rows = (b"1,A," + b"x" * 995 + b"\n") * 8000
    directory = create_campaign(header + long_rows, {1: "A"})
    script = generate_script(directory, "subject_scores")
    (directory / "votes.csv").write_bytes(header + long_rows + b"1,B,x\n")
    assert run_duckdb_shell(script)[0]["n_votes"] == 8001
    (directory / "votes.csv").write_bytes(header + long_rows + b"1,B,x\n" + long_rows + b"1,B,x\r\n" * 10)
    with pytest.raises(AssertionError):
        run_duckdb_shell(script)


@pytest.mark.slow
def test_script_supports_compressed_inputs(create_campaign):
    content = b"subject_id,choice\n1,A\n1,B\n"
    expected_rows = [{"subject_id": "1", "n_votes": 2, "score": 0.5}]
    directory = create_campaign(gzip.compress(content), {1: "A"})
    assert run_duckdb_shell(generate_script(directory, "subject_scores")) == expected_rows
    directory = create_campaign(
        bz2.compress(content),
        {1: "A"},
        runs={"m": [["Title"], ["subject_id", "answer", "response"], [1, "A", "it's\n.quit"]]},
    )
    assert "needs a current campaign.duckdb" in run_cli_expecting_error("sql", directory)
    run_cli("compute", directory)
    assert run_duckdb_shell(generate_script(directory, "subject_scores")) == expected_rows
    assert run_duckdb_shell(generate_script(directory, "answers")) == query_rows(directory, "from answers")


@pytest.mark.slow
def test_query_output_formats_and_errors(create_campaign, tmp_path):
    directory = create_campaign({1: ["=1+1", "-3", "@x", "a\rb"]}, {1: "-3"})
    votes_path = directory / "votes.csv"
    votes_path.write_bytes(votes_path.read_bytes().replace(b",a\rb", b',"a\rb"'))
    sql = 'select choice as "+name", -score as score from scored_votes order by choice'
    run_cli("query", directory, sql, "-o", "out.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "out.csv").read_bytes().decode(), newline="")))
    assert rows == [["'+name", "score"], ["-3", "-1"], ["'=1+1", "0"], ["'@x", "0"], ["a\rb", "0"]]
    rows = query_rows(directory, "select 0/0 as a, 1.5 as b, date '2024-01-02' as c")
    assert rows == [{"a": None, "b": 1.5, "c": "2024-01-02"}]
    stdout = run_cli("query", directory, "create table x as from Pooled_Score; select n_votes from x").stdout
    assert stdout.split() == ["n_votes", "4"]
    assert "baselines" in query_column(directory, "show tables")
    assert "The tables are:" in run_cli_expecting_error("query", directory, "from nothing")
    assert "the query failed" in run_cli_expecting_error("query", directory, "selct")
    assert "is an input or a result" in run_cli_expecting_error("query", directory, "select 1", "-o", votes_path)


@pytest.mark.slow
def test_no_output_identifies_a_volunteer(create_campaign):
    logins = ["login-b", "login-a", "login-c", "not-logged-in-0123456789abcdef0123", "login-b"]
    directory = create_campaign(
        [build_row(1, "A", user_name=login) for login in logins], {1: "A"}, runs={"m": {1: "A"}}
    )
    outputs = {command: run_cli(command, directory).output for command in ("compute", "compare", "sql")}
    run_cli("report", directory, "-o", directory / "page.html")
    for file_name in ("baselines.json", "campaign.duckdb", "page.html"):
        outputs[file_name] = (directory / file_name).read_bytes().decode("latin-1")
    assert [name for name, text in outputs.items() if "login-" in text or "0123456789abcdef" in text] == []
    assert query_column(directory, "select volunteer from votes order by vote_id") == [1, 2, 3, 4, 1]
    assert "there is no table raw_votes" in run_cli_expecting_error("query", directory, "from raw_votes")


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    [
        "update choice_numbers set choice = 'B'",
        "drop table spellings; create view spellings as select error('ran') as x",
        "drop table provenance",
        None,
    ],
)
def test_edited_or_stale_database_is_not_used(create_campaign, statement):
    directory = create_campaign({1: "AB"}, {1: "A"})
    run_cli("compute", directory)
    if statement:
        with duckdb.connect(directory / "campaign.duckdb") as connection:
            connection.execute(statement)
        expected_score = 0.5
    else:
        replace_in_file(directory / "votes.csv", "1,B", "1,A")
        expected_score = 1
    assert query_column(directory, "select score from subject_scores") == [expected_score]


@pytest.mark.slow
def test_changed_image_column_invalidates_database(create_campaign):
    directory = create_campaign({1: "A"}, [["subject_id", "target", "image", "pic"], [1, "A", "a.png", "b.png"]])
    run_cli("compute", directory)
    replace_in_file(directory / "campaign.toml", "[targets]", '[targets]\ncolumns.image = "pic"')
    assert query_column(directory, "select images from listed_subjects") == [["b.png"]]


@pytest.mark.slow
def test_script_does_not_use_edited_database(create_campaign):
    directory = create_campaign(bz2.compress(b"subject_id,choice\n1,A\n1,B\n"), {1: "A"})
    run_cli("compute", directory)
    assert run_duckdb_shell(generate_script(directory, "votes")) == query_rows(directory, "from votes")
    with duckdb.connect(directory / "campaign.duckdb") as connection:
        connection.execute("update screening set outcome = 'excluded' where choice_no = 2")
    assert "needs a current campaign.duckdb" in run_cli_expecting_error("sql", directory)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "extra_arguments"),
    [("compute", []), ("compare", []), ("query", ["from baselines"])],
    ids=["compute", "compare", "query"],
)
def test_output_options_are_consistent_across_commands(gravityspy_directory, tmp_path, command, extra_arguments):
    arguments = [command, gravityspy_directory, *extra_arguments]
    json_output = run_cli(*arguments, "--json").stdout
    table_output = run_cli(*arguments).stdout
    assert json.loads(json_output)
    assert run_cli(*arguments, "--format", "json").stdout == json_output
    for file_name, flags, expected_output in (
        ("a.json", [], json_output),
        ("b.txt", [], table_output),
        ("c.txt", ["--json"], json_output),
    ):
        assert run_cli(*arguments, "-o", file_name, *flags).stdout == ""
        assert (tmp_path / file_name).read_text(encoding="utf-8") == expected_output
    assert (
        "--json conflicts with --format table"
        in run_cli(*arguments, "--json", "--format", "table", expected_exit_code=2).stderr
    )
    assert "a file with the extension" in run_cli(*arguments, "-o", "out.pdf", expected_exit_code=2).stderr
    assert "is an input or a result" in run_cli_expecting_error(
        *arguments, "-o", gravityspy_directory / "baselines.json"
    )


@pytest.mark.slow
def test_report_on_stdout_matches_report_file(gravityspy_directory, tmp_path):
    run_cli("report", gravityspy_directory, "-o", "note.txt", "--format", "md")
    assert run_cli("report", gravityspy_directory, "--format", "md").stdout == (tmp_path / "note.txt").read_text(
        encoding="utf-8"
    )
