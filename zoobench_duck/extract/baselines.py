"""The content of baselines.json."""

from typing import Any

from zoobench_duck.config.methods import BASELINES
from zoobench_duck.extract.notices import fetch_notices
from zoobench_duck.results.baselines import FORMAT, get_target_provenance
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_file import get_tool_versions


def build_baselines(session: CampaignSession) -> Result:
    """The tables of `database_file.BASELINE_TABLES` must be built."""
    campaign, fingerprint = session.campaign, session.compute_fingerprint()
    scores: dict[str, Any] = dict.fromkeys(BASELINES)
    for row in session.fetch_table("baseline_intervals"):
        name = row.pop("baseline")
        scores[name] = {key: value for key, value in row.items() if value is not None}
    (summary,) = session.fetch_table("summary")
    return {
        "format": FORMAT,
        "campaign": campaign.name,
        "synthetic": campaign.settings.synthetic,
        "method": fingerprint.inputs["method"],
        "fingerprint": fingerprint.value,
        "inputs": fingerprint.inputs,
        **summary,
        "baselines": scores,
        "interval_limits": [row["name"] for row in session.fetch_table("interval_limits")],
        "notices": fetch_notices(session, "notices"),
        "ledger": {row["outcome"]: row["n_rows"] for row in session.fetch_table("ledger") if row["n_rows"]},
        "unknown_choices": {row["choice"]: row["n_votes"] for row in session.fetch_table("unknown_choices")},
        "unchosen_targets": {row["target"]: row["n_subjects"] for row in session.fetch_table("unchosen_targets")},
        "provenance": {**get_target_provenance(campaign), "tools": get_tool_versions()},
        "subjects": session.fetch_json("subject_results"),
    }
