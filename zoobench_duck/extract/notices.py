"""The notices that accompany a campaign's numbers in every output."""

import json

from zoobench_duck.session.campaign_session import CampaignSession, Row
from zoobench_duck.session.loading import load_inputs


def fetch_notices(session: CampaignSession, table: str) -> list[Row]:
    """`table` is "notices" or "comparison_notices"."""
    notices = session.fetch_table(table)
    for notice in notices:
        del notice["notice_no"]
        notice["figures"] = json.loads(notice["figures"])
    return notices


def list_unmatched_drops(session: CampaignSession) -> list[Row]:
    """For commands that may have no targets, and so no notices. In a frozen campaign a correct drop may match none."""
    campaign = session.campaign
    if campaign.draw or not (campaign.settings.votes.drop or campaign.settings.targets.drop):
        return []
    load_inputs(session, "unmatched_drops")
    return session.fetch_table("unmatched_drops")
