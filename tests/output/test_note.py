import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.conftest import run_cli
from tests.exports import build_row


def render_note(directory):
    run_cli("compute", directory)
    run_cli("report", directory, "-o", "note.md")
    return Path("note.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_note_describes_the_vote_settings(create_campaign):
    votes_toml = 'workflow = 7\nexclude = ["X"]\nrepeats = "first"\n'
    votes_toml += 'versions.min = "12.9"\nuntil = 2025-01-01\nlive_only = true'
    text = render_note(create_campaign([build_row(1, choice) for choice in "ABX"], {1: "A"}, votes_toml=votes_toml))
    for expected_text in (
        "task T1 of workflow 7",
        "from workflow version 12.9 on",
        "after 2025-01-01 23:59:59 UTC",
        "project was live",
        "“X” are removed",
        "only the first counts",
        "1 tied subject",
        "| Average volunteer | 50.0% |",
        "provenance not stated",
    ):
        assert expected_text in text
    default_text = render_note(create_campaign({1: "A"}, {1: "A"}))
    for unexpected_text in ("workflow", "removed before", "only the first", "SYNTHETIC"):
        assert unexpected_text not in default_text


@pytest.mark.slow
def test_the_note_describes_the_cohort_selection():
    text = render_note("infection-inspection")
    for expected_text in (
        "SYNTHETIC",
        "pool of 400",
        "stratified by target",
        "which was blind",
        "max_excluded_share waived",
        "with the tutorial",
    ):
        assert expected_text in text


@pytest.mark.slow
def test_markup_in_user_text_is_escaped(create_campaign):
    markup = "<b>x</b> [a](b) *c* _d_ `e` | f ![g](h) &amp;\n\n## i"
    markup_literal = json.dumps(markup)
    run_toml = f'[[runs]]\nname = {markup_literal}\nfile = "runs/m.csv"'
    text = render_note(
        create_campaign(
            {1: "A"},
            {1: "A"},
            prefix_toml=f"title = {markup_literal}",
            targets_toml=f"notes = {markup_literal}",
            suffix_toml=run_toml,
            runs={"m": {1: "A"}},
        )
    )
    tokens = MarkdownIt().enable("table").parse(text)
    inline_tokens = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline_tokens} == {"text"}
    assert markup.replace("\n\n", " ") in [child.content for child in inline_tokens]
    assert sum(token.type == "heading_open" for token in tokens) == 8


def test_report_rejects_an_unsupported_extension():
    assert ".html or .md" in run_cli("report", "gravityspy", "-o", "page.pdf", expected_exit_code=2).stderr
