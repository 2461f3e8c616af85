"""Rewrite the generated parts of the docs: `python -m tests.project.references`."""

import re
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from tests.real_data import REPOSITORY_ROOT
from zoobench_duck.cli import cli
from zoobench_duck.commands.sessions import open_session
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession, is_raw
from zoobench_duck.session.loading import load_inputs

GENERATED_MARKER = "<!-- generated -->\n"


def capture_cli_output(*arguments):
    return CliRunner().invoke(cli, arguments, prog_name="zoobench-duck", terminal_width=100).stdout


def render_command_reference():
    return "".join(f"\n## {name}\n\n```text\n{capture_cli_output(name, '--help')}```\n" for name in cli.commands)


def render_table_reference():
    lines = ["", "| Table | Rows | Columns |", "|---|---|---|"]
    with open_session(load_campaign(REPOSITORY_ROOT / "campaigns/gravityspy"), Options()) as session:
        catalog = session.runner.catalog
        for name, step in sorted(catalog.tables.items()):
            if not is_raw(name):
                load_inputs(session, name)
                session.build_tables(name)
                columns = ", ".join(row["column_name"] for row in session.fetch_rows(f"describe {name}"))
                link = f"[{name}](../sql/{step.file})"
                if name in database_file.list_stored_tables(session):
                    link = f"**{link}**"
                lines.append(f"| {link} | {catalog.get_comment(name)} | {columns} |")
    return "\n".join(lines) + "\n"


def render_dependency_graph():
    """Return a Mermaid flowchart of the tables that `compute` builds, without transitive edges."""
    with CampaignSession(load_campaign(REPOSITORY_ROOT / "campaigns/gravityspy"), Options()) as session:
        runner = session.runner
        steps = runner.plan_steps("baseline_intervals", "ledger", "summary", "subject_results", with_checks=False)
        dependencies = {step.name: set(runner.list_dependencies(step.name)) - {"parameters"} for step in steps}
    ancestors = {}
    lines = []
    for table, parents in dependencies.items():
        indirect_ancestors = set().union(*(ancestors[parent] for parent in parents))
        ancestors[table] = parents | indirect_ancestors
        if parents:
            lines.append(f"  {' & '.join(sorted(parents - indirect_ancestors))} --> {table}")
    return "\n```mermaid\nflowchart TD\n" + "\n".join(lines) + "\n```\n"


def render_readme_output():
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        shutil.copytree(REPOSITORY_ROOT / "campaigns/gravityspy", Path("campaigns/gravityspy"))
        return capture_cli_output("compute", "gravityspy")


def render_pages():
    """Return the expected text of each page that has a generated part, by its path."""
    renderers = {
        "docs/commands.md": render_command_reference,
        "docs/tables.md": render_table_reference,
        "docs/contributing.md": render_dependency_graph,
    }
    pages = {name: (REPOSITORY_ROOT / name).read_text(encoding="utf-8") for name in ("README.md", *renderers)}
    pages["README.md"] = re.sub(
        r"(?<=```text\n).*?(?=```)", lambda _: render_readme_output(), pages["README.md"], count=1, flags=re.S
    )
    for name, render_reference in renderers.items():
        pages[name] = pages[name].partition(GENERATED_MARKER)[0] + GENERATED_MARKER + render_reference()
    return pages


if __name__ == "__main__":
    for name, text in render_pages().items():
        (REPOSITORY_ROOT / name).write_text(text, encoding="utf-8")
