"""The content of a suite's comparison.json."""

from collections.abc import Sequence
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.methods import HUMAN_BASELINES
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import InputError
from zoobench_duck.results.comparison import FORMAT
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import Row
from zoobench_duck.session.log_names import rename_logs_across_suite
from zoobench_duck.session.suite_tables import fetch_suite_tables

TABLES = ("suite_scores", "suite_differences", "suite_standings", "similar_names", "unlike_settings")


def build_leaderboard(suite: Suite, members: Sequence[tuple[Campaign, Result]]) -> Result:
    """`members` holds each campaign of `suite` with its comparison."""
    campaigns = [campaign for campaign, _ in members]
    _require_comparable(suite, campaigns)
    comparisons = rename_logs_across_suite([comparison for _, comparison in members])
    tables = fetch_suite_tables(campaigns[0], _build_variables(suite, comparisons), TABLES)

    differences_by_model: dict[str, Row] = {}
    for row in tables["suite_differences"]:
        name, baseline = row.pop("name"), row.pop("versus")
        differences_by_model.setdefault(name, dict.fromkeys(HUMAN_BASELINES))[baseline] = row
    models, baselines = [], dict[str, Row | None].fromkeys(HUMAN_BASELINES)
    ranking, majority_class = [], None
    for row in tables["suite_scores"]:
        if row.pop("is_model"):
            models.append(row | {"versus": differences_by_model.get(row["name"])})
        elif row["name"] in HUMAN_BASELINES:
            baselines[row["name"]] = {"score": row["score"]}
        else:
            majority_class = {"score": row["score"]}
            continue
        ranking.append(row["name"])
    return {
        "format": FORMAT,
        "title": suite.title,
        "synthetic": campaigns[0].settings.synthetic,
        "method": comparisons[0]["method"],
        "independent": suite.settings.independent,
        "fixed_panel": any(comparison["fixed_panel"] for comparison in comparisons),
        "baselines": baselines,
        "majority_class": majority_class,
        "ranking": ranking,
        "models": models,
        "standings": {row.pop("versus"): row for row in tables["suite_standings"]},
        "similar_names": [[row["name"], row["other_name"]] for row in tables["similar_names"]],
        "unlike_settings": tables["unlike_settings"],
        "notices": [
            {"campaign": comparison["campaign"], **notice}
            for comparison in comparisons
            for notice in comparison["notices"]
        ],
        "campaigns": comparisons,
    }


def _require_comparable(suite: Suite, campaigns: list[Campaign]) -> None:
    """Raise InputError if `campaigns` differ in their method, or mix synthetic and real data."""
    names_by_method = {f"uses the method {campaign.method.name}": campaign.name for campaign in campaigns}
    names_by_data = {
        "is synthetic" if campaign.settings.synthetic else "is real": campaign.name for campaign in campaigns
    }
    for names_by_kind in (names_by_method, names_by_data):
        if len(names_by_kind) > 1:
            cause = " and ".join(f"{name} {kind}" for kind, name in names_by_kind.items())
            raise InputError(f"{suite.file}: {cause}, so their scores cannot be averaged. Put them in separate suites.")


def _build_variables(suite: Suite, comparisons: list[Result]) -> dict[str, Any]:
    scores, differences = [], []
    for comparison in comparisons:
        campaign = {"campaign": comparison["campaign"], "n_subjects": comparison["n_subjects"]}
        for name in HUMAN_BASELINES:
            if baseline := comparison["baselines"][name]:
                scores.append({**campaign, "is_model": False, "name": name, **baseline})
        if majority_class := comparison["majority_class"]:
            scores.append({**campaign, "is_model": False, "name": "majority_class", **majority_class})
        for model in comparison["models"]:
            scores.append({**campaign, "is_model": True, **model})
            for name, difference in model["versus"].items():
                if difference:
                    differences.append({**campaign, "name": model["name"], "versus": name, **difference})
    return {
        "suite": {"n_campaigns": len(comparisons), "is_independent": suite.settings.independent},
        "campaign_scores": scores,
        "campaign_differences": differences,
    }
