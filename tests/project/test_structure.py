"""The layers of the Python packages, and the conventions of the SQL files."""

import ast
import json
import re
import subprocess
import sys

import duckdb
import pytest

from tests.conftest import REPOSITORY_ROOT, run_cli_expecting_error
from tests.exports import build_row
from zoobench_duck import installed
from zoobench_duck.config import scopes, settings
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options
from zoobench_duck.runner.catalog import MACRO_DEFINITION, read_sql_files
from zoobench_duck.runner.templates import extract_first_sentence, list_referenced_names, strip_comments_and_strings
from zoobench_duck.session.campaign_session import CampaignSession

PACKAGE_DIRECTORY = REPOSITORY_ROOT / "zoobench_duck"
SQL_FILES = read_sql_files(installed.SQL_DIRECTORY)
QUERY_FILES = {
    file: text
    for file, text in SQL_FILES.items()
    if file.endswith(".sql") and "/_" not in file and not MACRO_DEFINITION.search(text)
}
SHARED_MODULES = {"errors", "installed", "options", "progress", "result_types", "__version__"}
ALLOWED_PACKAGES = {
    "__main__": {"cli"},
    "__init__": {"api"},
    "cli": {"commands", "output", "config", "storage"},
    "api": {"commands", "results", "readers", "config"},
    "commands": {"output", "extract", "session", "results", "readers", "config", "storage"},
    "output": {"readers", "config", "storage"},
    "extract": {"session", "results", "config"},
    "session": {"results", "readers", "config", "runner", "storage"},
    "results": {"readers", "config", "storage"},
    "readers": {"config", "storage"},
    "config": {"storage"},
    "runner": set(),
    "storage": set(),
}
"""From the top layer down. Every package may also import SHARED_MODULES."""
ALLOWED_LIBRARIES = {
    "cli": {"click", "rich"},
    "api": {"duckdb"},
    "commands": {"duckdb", "inspect_ai", "msgspec", "openpyxl", "requests", "tomlkit", "urllib3"},
    "output": {"PIL", "jinja2", "markupsafe", "msgspec", "tomlkit"},
    "session": {"duckdb", "msgspec"},
    "results": {"msgspec"},
    "readers": {"duckdb", "msgspec", "openpyxl", "xopen"},
    "config": {"msgspec"},
    "runner": {"duckdb", "jinja2", "msgspec"},
    "storage": {"msgspec", "platformdirs"},
}


def parse_modules(package=""):
    paths = (PACKAGE_DIRECTORY / package).rglob("*.py")
    return {path.relative_to(PACKAGE_DIRECTORY): ast.parse(path.read_text(encoding="utf-8")) for path in paths}


def list_imports(syntax_tree):
    """Return the packages and third-party libraries that a module imports."""
    names = []
    for node in ast.walk(syntax_tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {name.removeprefix("zoobench_duck.").partition(".")[0] for name in names} - sys.stdlib_module_names


def list_loaded_modules(program):
    process = subprocess.run(
        [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"],
        capture_output=True,
        text=True,
        check=True,
    )
    return set(process.stdout.split())


def test_each_package_imports_only_what_its_layer_allows():
    for path, syntax_tree in parse_modules().items():
        package = path.parts[0].removesuffix(".py")
        allowed_packages = set() if package in SHARED_MODULES else ALLOWED_PACKAGES[package]
        allowed = allowed_packages | ALLOWED_LIBRARIES.get(package, set()) | SHARED_MODULES | {package}
        assert list_imports(syntax_tree) - allowed == set(), path


def test_the_layers_have_no_cycle_and_are_documented_in_order():
    packages = list(ALLOWED_PACKAGES)
    for index, package in enumerate(packages):
        assert ALLOWED_PACKAGES[package] <= set(packages[index + 1 :]), package
    contributing = (REPOSITORY_ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    package_table = contributing.partition("| Package | Job |")[2].partition("\n\n")[0]
    first_column = " ".join(re.findall(r"^\| ([^|]*)", package_table, re.M))
    assert re.findall(r"`(\w+)", first_column) == packages[2:]


def test_only_the_session_package_uses_the_runner_and_its_database():
    for package in ("cli", "commands", "extract"):
        for path, syntax_tree in parse_modules(package).items():
            attributes = {node.attr for node in ast.walk(syntax_tree) if isinstance(node, ast.Attribute)}
            assert attributes & {"runner", "database", "cache"} == set(), path


def test_results_and_output_do_not_load_duckdb():
    paths = [*parse_modules("results"), *parse_modules("output")]
    imports = "; ".join(f"import zoobench_duck.{'.'.join(path.with_suffix('').parts)}" for path in paths)
    loaded_modules = list_loaded_modules(imports)
    assert "zoobench_duck.output.report" in loaded_modules
    assert "duckdb" not in loaded_modules


def test_the_command_line_loads_no_command_until_it_runs():
    loaded_modules = list_loaded_modules("import zoobench_duck.cli")
    assert "click" in loaded_modules
    assert loaded_modules & {"duckdb", "requests", "rich", "tomlkit"} == set()


def test_the_runner_has_no_term_of_the_domain():
    for path in (PACKAGE_DIRECTORY / "runner").glob("[a-z]*.py"):
        assert not re.search(r"vote|campaign|subject|target|volunteer", path.read_text(encoding="utf-8"), re.I), path


def test_the_dataclasses_of_readers_are_frozen():
    for path in (PACKAGE_DIRECTORY / "readers").glob("*.py"):
        assert not re.search(r"@dataclass(?!\(frozen=True\))", path.read_text(encoding="utf-8")), path


def test_each_file_that_the_contributing_guide_names_exists():
    contributing = (REPOSITORY_ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`(\w+/[\w/.]*)`", contributing.partition("## Adding a scorer")[0]))
    assert "session/loading.py" in names
    assert [
        name for name in names if not ((REPOSITORY_ROOT / name).exists() or (PACKAGE_DIRECTORY / name).exists())
    ] == []


def test_no_code_branches_on_a_method_name():
    texts = {
        path.name: path.read_text(encoding="utf-8") for path in PACKAGE_DIRECTORY.rglob("*.*") if path.suffix != ".pyc"
    }
    comparison_pattern = r"""[=!]= ["'](direct_target|leave_one_out|consensus_target)"""
    assert [name for name, text in (texts | SQL_FILES).items() if re.search(comparison_pattern, text)] == []


def test_a_new_setting_is_in_the_fingerprint_unless_it_has_a_scope():
    class ExtendedTargets(settings.Targets):
        new_rule: int = 0

    rules = scopes.select_settings("fingerprint", ExtendedTargets(new_rule=1, file="t.csv", source="Me"))
    assert ("new_rule" in rules, "file" in rules, "source" in rules) == (True, False, False)


def test_every_query_says_what_a_row_is():
    assert "method/7_baselines.sql" in QUERY_FILES
    assert [
        file
        for file, text in QUERY_FILES.items()
        if not re.fullmatch(r"One row per .*\.", extract_first_sentence(text))
    ] == []


def test_only_staging_checks_init_and_freezing_read_raw_tables():
    allowed = ("staging/", "checks/", "command/init/", "command/prepare/freezing/")
    files_with_raw_tables = [
        file for file, text in SQL_FILES.items() if re.search(r"\braw_", strip_comments_and_strings(text))
    ]
    assert "staging/votes.sql" in files_with_raw_tables
    assert [file for file in files_with_raw_tables if not file.startswith(allowed)] == []


def test_every_check_is_named_after_a_table():
    tables = {re.sub(r"^.*/(\d_)?|\..*", "", file) for file in QUERY_FILES if not file.startswith("checks/")}
    assert {re.sub(r"^.*/|\..*", "", file) for file in QUERY_FILES if file.startswith("checks/")} <= tables


@pytest.mark.parametrize(
    ("file", "text", "expected_message"),
    [
        ("ordinal/scored_votes.sql", "select 1 as score", "both define the table scored_votes"),
        ("method/9_Baselines.sql", "select 1 as score", "both define the table baselines"),
        ("method/reference/direct_target/subject_scores.sql", "select 1", "both define the table subject_scores"),
        ("staging/mine.sql", "create macro score(given, expected) as 1;", "both define the macro score"),
    ],
)
def test_a_second_definition_of_a_name_is_an_error(gravityspy_directory, patch_sql, file, text, expected_message):
    patch_sql(file, text)
    message = run_cli_expecting_error("compute", gravityspy_directory)
    assert expected_message in message
    assert f"sql/{file}" in message


def test_a_step_that_fails_is_named(gravityspy_directory, patch_sql):
    patch_sql("method/4_subject_scores.sql", old="group by subject_id", new="group by nothing")
    assert "sql/method/4_subject_scores.sql failed" in run_cli_expecting_error("compute", gravityspy_directory)


def find_base_tables(node):
    if isinstance(node, list):
        return set().union(*map(find_base_tables, node))
    if not isinstance(node, dict):
        return set()
    return find_base_tables(list(node.values())) | ({node["table_name"]} if node.get("type") == "BASE_TABLE" else set())


@pytest.mark.slow
@pytest.mark.parametrize("command", ["prepare", "init"])
@pytest.mark.parametrize("votes", [{1: "A"}, [build_row(1, "A")]], ids=["table", "export"])
def test_the_runner_finds_each_table_that_duckdbs_parser_does(create_campaign, votes, command):
    with CampaignSession(load_campaign(create_campaign(votes, {1: "A"})), Options(), command) as session:
        catalog = session.runner.catalog
        for step in catalog.tables.values():
            sql = session.runner.render_step(step)
            [(syntax_json,)] = duckdb.execute("select json_serialize_sql(?)", [sql]).fetchall()
            assert not json.loads(syntax_json)["error"], step.file
            cte_names = set(re.findall(r"(\w+) as (?:not )?(?:materialized )?\(", sql))
            parsed_tables = find_base_tables(json.loads(syntax_json)) & set(catalog.tables)
            assert (
                parsed_tables - cte_names <= set(list_referenced_names(sql)) & set(catalog.tables) <= parsed_tables
            ), step.file
