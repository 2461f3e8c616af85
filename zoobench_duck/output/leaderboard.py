"""Format a suite's table of models by campaigns. `leaderboard` is the output of `compare --json` for a suite."""

from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.methods import METHODS
from zoobench_duck.output import descriptions, formatting, verdicts
from zoobench_duck.output.comparison import (
    build_difference_cells,
    describe_row_notices,
    describe_unread_files,
    format_csv,
    format_verdict_against,
    list_human_baselines,
    list_ranked_rows,
)
from zoobench_duck.output.formatting import BASELINE_NAMES, format_count, format_percent, join_words
from zoobench_duck.output.notices import describe_notices
from zoobench_duck.output.tables import Table

Json = dict[str, Any]


def format_leaderboard(campaigns: list[Campaign], leaderboard: Json, output_format: str) -> str:
    """Format `leaderboard` in `output_format`, which is "table", "md", "tex" or "csv"."""
    if output_format == "csv":
        return _format_leaderboard_csv(campaigns, leaderboard)
    return build_leaderboard_table(campaigns, leaderboard, with_advice=output_format == "table").format_as(
        output_format
    )


def _list_leaderboard_rows(leaderboard: Json) -> list[Json]:
    """Return the rows of `list_ranked_rows`, each with `scores`: each campaign's score, or None."""
    rows = list_ranked_rows(leaderboard)
    campaign_scores = [
        {(row["is_model"], row["key"]): row["score"] for row in list_ranked_rows(comparison)}
        for comparison in leaderboard["campaigns"]
    ]
    return [row | {"scores": [scores.get((row["is_model"], row["key"])) for scores in campaign_scores]} for row in rows]


def build_leaderboard_table(
    campaigns: list[Campaign], leaderboard: Json, is_suite_first: bool = False, with_advice: bool = False
) -> Table:
    """A page sets `is_suite_first`, since a narrow screen shows only the first columns.

    `with_advice` adds what only the suite's author can act on.
    """
    method, baseline_names = METHODS[leaderboard["method"]["name"]], list_human_baselines(leaderboard)

    def build_row(name: str, campaign_cells: list[str], suite_cells: list[str]) -> list[str]:
        return [name, *suite_cells, *campaign_cells] if is_suite_first else [name, *campaign_cells, *suite_cells]

    rows = []
    for row in _list_leaderboard_rows(leaderboard):
        *scores, suite_score = [
            "" if score is None else format_percent(score) for score in (*row["scores"], row["score"])
        ]
        if not row["is_model"]:
            verdict_cells = [""] * len(baseline_names)
        elif row["versus"]:
            verdict_cells = [format_verdict_against(name, row) for name in baseline_names]
        else:
            verdict_cells = [f"has {row['n_campaigns']} of {len(campaigns)} campaigns"] * len(baseline_names)
        rows.append(build_row(row["name"], scores, [suite_score, *verdict_cells]))
    title = f"{leaderboard['title']} (method: {method.name})"
    return Table(
        heading=[title, formatting.SYNTHETIC_NOTICE] if leaderboard["synthetic"] else [title],
        headline=verdicts.build_suite_headline(method, leaderboard),
        header=build_row(
            "",
            [campaign.name for campaign in campaigns],
            ["Suite", *(f"vs {BASELINE_NAMES[name].lower()}" for name in baseline_names)],
        ),
        rows=rows,
        notes=[
            _build_table_notes(leaderboard),
            _describe_name_conflicts(leaderboard, with_advice),
            _describe_campaigns(campaigns, leaderboard, with_advice),
        ],
    )


def _build_table_notes(leaderboard: Json) -> list[str]:
    complete_model_count = sum(1 for model in leaderboard["models"] if model["versus"])
    notes = ["The suite's score is the mean of the campaigns' scores. Differences are in percentage points."]
    if leaderboard["independent"]:
        notes.append(
            "Their 95% intervals take the campaigns to share no volunteers and no subjects, as suite.toml says."
        )
    else:
        notes.append("Their 95% intervals hold even if the campaigns share volunteers or subjects.")
    if complete_model_count > 1:
        notes.append(
            f"They are widened for the {format_count(complete_model_count, 'model')} that have every campaign."
        )
    if complete_model_count < len(leaderboard["models"]):
        notes.append("A model that lacks a campaign has no suite score.")
    return notes


def _describe_name_conflicts(leaderboard: Json, with_advice: bool) -> list[str]:
    advice = " If they are one, give them one name under [[runs]]." if with_advice else ""
    notes = [
        f"“{first_name}” and “{second_name}” count as two models.{advice}"
        for first_name, second_name in leaderboard["similar_names"]
    ]
    for row in leaderboard["unlike_settings"]:
        notes.append(f"“{row['name']}” counts as one model, but its {row['setting']} differs between campaigns.")
    return notes


def _describe_campaigns(campaigns: list[Campaign], leaderboard: Json, with_advice: bool) -> list[str]:
    """Return each distinct note once, with the names of the campaigns that it applies to."""
    names_by_sentence: dict[str, list[str]] = {}
    for campaign, comparison in zip(campaigns, leaderboard["campaigns"], strict=True):
        sentences = describe_notices(campaign, comparison["notices"], with_advice) + describe_unread_files(comparison)
        for sentence in descriptions.describe_targets(campaign) + sentences:
            names_by_sentence.setdefault(sentence, []).append(campaign.name)
    return [
        sentence if len(names) == len(campaigns) > 1 else f"In {join_words(names)}: {sentence}"
        for sentence, names in names_by_sentence.items()
    ]


def _format_leaderboard_csv(campaigns: list[Campaign], leaderboard: Json) -> str:
    rows, notices_by_row = [], []
    for row in _list_leaderboard_rows(leaderboard):
        cells = {"name": row["key"], "kind": "model" if row["is_model"] else "baseline"}
        cells |= {
            f"score_{comparison['campaign']}": score
            for comparison, score in zip(leaderboard["campaigns"], row["scores"], strict=True)
        }
        rows.append(cells | {"score": row["score"]} | build_difference_cells(row, list_human_baselines(leaderboard)))
        notices_by_row.append(
            [
                f"In {campaign.name}: {paragraph}"
                for campaign, comparison in zip(campaigns, leaderboard["campaigns"], strict=True)
                for paragraph in describe_row_notices(campaign, comparison, row)
            ]
        )
    return format_csv(rows, leaderboard["campaigns"], notices_by_row)
