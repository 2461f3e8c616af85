import bz2
import re
import shlex
import shutil
from pathlib import Path

import msgspec
import pytest

import zoobench_duck
from tests import made_up
from tests.conftest import REPOSITORY_ROOT, compute_scores, run_cli, run_duckdb_shell
from tests.project import references
from zoobench_duck.cli import cli
from zoobench_duck.config import settings

PAGES = [
    REPOSITORY_ROOT / "README.md",
    REPOSITORY_ROOT / "sql/README.md",
    *sorted((REPOSITORY_ROOT / "docs").glob("*.md")),
]
MODELS_PAGE = REPOSITORY_ROOT / "docs/models.md"  # tests/commands/test_inspect_task.py runs its commands


def extract_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPOSITORY_ROOT / page).read_text(encoding="utf-8"), re.S)


@pytest.fixture
def copy_bundled_campaign(gravityspy_directory):
    shutil.copytree(gravityspy_directory, "campaigns/gravityspy")


@pytest.mark.slow
def test_the_generated_references_are_current():
    for name, text in references.render_pages().items():
        assert (REPOSITORY_ROOT / name).read_text(encoding="utf-8") == text, "run python -m tests.project.references"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if re.search("^zoobench-duck", "".join(extract_code_blocks(page, "sh")), re.M) and page != MODELS_PAGE
    ],
    ids=lambda page: page.name,
)
def test_documented_commands_run(page, copy_bundled_campaign):
    targets = made_up.write_example_inputs(Path())
    for line in re.findall(r"^zoobench-duck (.*?)(?: > .*)?$", "".join(extract_code_blocks(page, "sh")), re.M):
        run_cli(*shlex.split(line))
        if line.startswith("prepare"):  # simulate the manual steps that follow prepare
            made_up.simulate_review(Path("pool/review.csv"), targets)
            made_up.write_rows(Path("benchmark/runs/my-model.csv"), [["subject_id", "answer"], *targets.items()])


@pytest.mark.slow
def test_documented_shell_queries_run(copy_bundled_campaign):
    run_cli("compute", "gravityspy")
    queries = extract_code_blocks("docs/tables.md", "sql")[0].split("\n\n")
    assert len(queries) == 6
    assert all(run_duckdb_shell(query, "-readonly", "campaigns/gravityspy/campaign.duckdb") for query in queries)


@pytest.mark.slow
def test_documented_python_examples_run(copy_bundled_campaign, capsys):
    pytest.importorskip("pandas")
    for example in extract_code_blocks("docs/results.md", "python") + extract_code_blocks("docs/python.md", "python"):
        exec(example, {})
    assert capsys.readouterr().out.startswith("0.")


@pytest.mark.slow
def test_documented_settings_read_the_public_releases():
    _, gravity_spy_toml, infection_inspection_toml = extract_code_blocks("docs/campaign-file.md", "toml")
    labels_toml = re.search(
        r"\[labels].*?\n\n", (REPOSITORY_ROOT / "campaigns/gravityspy/campaign.toml").read_text(), re.S
    )[0]
    Path("classifications.csv.bz2").write_bytes(
        bz2.compress(
            b"Classification_id,Subject_id,Workflow,Workflow_version,User_hash,Anonymous_user,Classification\n"
            b"1,5,7766,1.1,a,False,1080Lines\n"
            b"2,5,7766,1.1,b,True,CROWN\n"
            b"3,5,1610,1.1,a,False,CROWN\n"
            b"4,6,7766,1.1,b,True,Koi_Fish\n"
        )
    )
    Path("targets.csv").write_text("subject_id,target\n5,1080 Line\n6,Koi Fish\n")
    Path("campaign.toml").write_text(gravity_spy_toml + labels_toml)
    result = zoobench_duck.compute(".")
    assert compute_scores(result).average_volunteer == 0.75
    assert (result["n_volunteers"], result["unknown_choices"]) == (1, {})
    made_up.write_infection_inspection_pool(Path("1_Metadata.csv"))
    Path("campaign.toml").write_text(infection_inspection_toml)
    assert set(zoobench_duck.compute(".")["ledger"]) == {"filtered", "excluded", "retained"}


def test_every_setting_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    sections = [
        member for member in vars(settings).values() if isinstance(member, type) and issubclass(member, msgspec.Struct)
    ]
    names = {name for section in sections for name in section.__struct_fields__}
    assert [name for name in names if not re.search(rf"`\[*{name}]*`|\b{name} = ", text)] == []


def test_every_help_text_has_an_example():
    names = list(cli.commands)
    assert [name for name in names if f"Example: zoobench-duck {name}" not in run_cli(name, "--help").stdout] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for target, anchor in re.findall(r"]\(([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
