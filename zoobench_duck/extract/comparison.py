"""The content of a campaign's comparison.json."""

import json
from collections.abc import Sequence

from zoobench_duck.config.methods import HUMAN_BASELINES
from zoobench_duck.extract.notices import fetch_notices
from zoobench_duck.results.comparison import FORMAT
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import CampaignSession, Row

KEYS_FROM_BASELINES = (
    "campaign",
    "synthetic",
    "method",
    "fingerprint",
    "n_subjects",
    "n_volunteers",
    "baselines",
    "interval_limits",
    "unknown_choices",
    "unchosen_targets",
)


def build_comparison(session: CampaignSession, baselines: Result, pair: Sequence[str] | None = None) -> Result:
    """Compare the runs that are loaded with `baselines` and, if `pair` names two, those with each other."""
    session.build_tables("comparison", "standings", "comparison_notices")
    ranked_rows = session.fetch_table("comparison")
    comparison: Result = {"format": FORMAT} | {key: baselines[key] for key in KEYS_FROM_BASELINES}
    comparison["campaign"] = session.campaign.name  # the directory may have been renamed since `compute`
    comparison["scorer"] = session.campaign.scorer.name
    comparison["fixed_panel"] = session.campaign.settings.votes.fixed_panel
    comparison["n_runs"] = len(session.runs.all)
    comparison["unread_files"] = session.runs.skipped_files
    comparison["max_crowd"] = session.options.max_crowd
    comparison["majority_class"] = next(iter(session.fetch_table("majority_score")), None)
    comparison["ranking"] = [row["name"] for row in ranked_rows]
    comparison["models"] = []
    for row in ranked_rows:
        if row.pop("kind") == "model":
            row["date"] = row["date"] and row["date"].isoformat()
            row["settings"] = json.loads(row["settings"])
            row["versus"] = {name: row["versus"].get(name) for name in HUMAN_BASELINES}
            comparison["models"].append(row)
    comparison["standings"] = {row.pop("versus"): row for row in session.fetch_table("standings")}
    comparison["notices"] = fetch_notices(session, "comparison_notices")
    if pair:
        rows_by_pair = {(row["run"], row["versus"]): row for row in session.fetch_table("model_pairs")}
        comparison["pair"] = rows_by_pair[pair[0], pair[1]]
    return comparison


def fetch_comparison_facts(session: CampaignSession) -> Row:
    """Return what output/ expects under the key "facts" of a comparison. It is not stored."""
    (facts,) = session.fetch_table("comparison_facts")
    return facts
