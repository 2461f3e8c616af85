"""Describe a campaign's method, targets and scorer, in sentences that all outputs share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.settings import Scoring
from zoobench_duck.output.formatting import SYNTHETIC_NOTICE, format_count

UNBLINDED_REVIEW_CAVEAT = (
    "The review was not blind: the expert saw the votes, so the targets are not independent of them."
)


def describe_provenance(campaign: Campaign) -> str:
    settings = campaign.settings
    if settings.min_consensus is not None:
        return f"volunteer-derived, the choice with over {100 * settings.min_consensus:g}% of the votes"
    if not campaign.method.has_targets:
        return "none; votes are scored against each other"
    return settings.targets.source or "provenance not stated"


def describe_method(campaign: Campaign) -> str:
    text = f"method: {campaign.method.name}"
    return text if campaign.settings.scorer == Scoring() else f"{text}, scorer: {campaign.scorer.name}"


def build_heading(campaign: Campaign) -> list[str]:
    title = f"{campaign.title} ({describe_method(campaign)})"
    return [title, SYNTHETIC_NOTICE] if campaign.settings.synthetic else [title]


def describe_targets(campaign: Campaign) -> list[str]:
    return [f"Targets: {describe_provenance(campaign).rstrip('.')}.", *list_caveats(campaign)]


def describe_scorer(campaign: Campaign) -> str:
    scoring = campaign.settings.scorer
    rule = campaign.scorer.rule.format(
        steps=format_count(scoring.steps, "step"), scale=", ".join(map(str, scoring.scale))
    )
    return f"A vote or an answer scores {rule}."


def list_caveats(campaign: Campaign) -> list[str]:
    """Return the caveats about the targets and the scorer that apply to every score of `campaign`."""
    caveats = []
    if campaign.method.caveat:
        caveats.append(campaign.method.caveat)
    if campaign.settings.scorer != Scoring():
        caveats.append(describe_scorer(campaign))
    if campaign.draw and not campaign.draw.is_blind:
        caveats.append(UNBLINDED_REVIEW_CAVEAT)
    if campaign.settings.targets.notes:
        caveats.append(campaign.settings.targets.notes)
    return caveats


def describe_unscored_rows(outcomes: Sequence[dict[str, Any]]) -> str:
    counts = {row["outcome"]: row["n_rows"] for row in outcomes}
    text = f"Rows left out: {', '.join(f'{count:,} {outcome}' for outcome, count in counts.items())}."
    return f"{text} A set scorer keeps votes for several choices." if "several_choices" in counts else text


def describe_unusable_images(names: Sequence[str], directory: Path) -> str:
    return (
        f"Cannot use {format_count(len(names), 'image')}, such as {names[0]}. An image is a web address, or a PNG,"
        f" JPEG, GIF, WebP or SVG file inside {directory}."
    )


def describe_empty_tables(causes: Mapping[str, str], tables: Sequence[str]) -> list[str]:
    """Return a sentence for each of `tables` that has a cause in `causes`."""
    return [f"{table} does not apply to this campaign: {causes[table]}." for table in tables if table in causes]
