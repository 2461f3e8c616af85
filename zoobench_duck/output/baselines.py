"""Format the text output of `compute`."""

from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.output import descriptions, formatting, terminal
from zoobench_duck.output.formatting import format_count, format_percent
from zoobench_duck.output.notices import describe_notices


def format_baselines(campaign: Campaign, result: dict[str, Any], ledger: list[dict[str, Any]]) -> str:
    scores = [
        (formatting.BASELINE_NAMES[name], format_percent(row["score"]), formatting.format_interval(row))
        for name, row in result["baselines"].items()
        if row
    ]
    unscored_rows = [
        (row["outcome"], f"{row['n_rows']:,}", row["meaning"])
        for row in ledger
        if row["n_rows"] and row["outcome"] != "retained"
    ]
    return terminal.join_sections(
        terminal.format_heading(campaign),
        terminal.format_table(["Baseline", campaign.method.measure, "95% interval"], scores),
        terminal.wrap_paragraphs(
            _describe_sample_size(result), *describe_notices(campaign, result["notices"], with_advice=True)
        ),
        terminal.format_table(["Left out", "Rows", "Why"], unscored_rows) if unscored_rows else "No row was left out.",
        terminal.wrap_paragraphs(*descriptions.describe_targets(campaign)),
        f"Results: {campaign.results_directory / 'baselines.json'} and campaign.duckdb beside it",
    )


def _describe_sample_size(result: dict[str, Any]) -> str:
    sentence = f"{format_count(result['n_subjects'], 'subject')}, {format_count(result['n_votes'], 'vote')}"
    if result["n_volunteers"]:
        sentence += f" from {format_count(result['n_volunteers'], 'volunteer')}"
    if result["baselines"]["volunteer_plurality"]:
        sentence += f", {format_count(result['n_tied_subjects'], 'tied subject')}"
    return f"{sentence}."


def format_suite_baselines(results: list[tuple[Campaign, dict[str, Any]]]) -> str:
    """Return a table row for each (campaign, result) in `results`, then the notes on each campaign."""
    rows, note_sections = [], []
    for campaign, result in results:
        scores = [format_percent(row["score"]) if row else "" for row in result["baselines"].values()]
        rows.append([campaign.name, f"{result['n_subjects']:,}", f"{result['n_votes']:,}", *scores])
        sentences = describe_notices(campaign, result["notices"], with_advice=True)
        note_sections.append(
            terminal.wrap_paragraphs(
                *descriptions.build_heading(campaign), *sentences, *descriptions.describe_targets(campaign)
            )
        )
    if not rows:
        return ""
    return terminal.join_sections(
        terminal.format_table(["Campaign", "Subjects", "Votes", *formatting.BASELINE_NAMES.values()], rows),
        *note_sections,
    )
