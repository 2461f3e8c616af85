"""`list` and `load_baselines`: read stored baselines, and say whether they are current. No SQL runs."""

from pathlib import Path
from typing import NamedTuple

from zoobench_duck import installed
from zoobench_duck.config.campaign import Campaign, CampaignLocation, list_locations, list_named_locations
from zoobench_duck.config.fingerprint import compute_fingerprint
from zoobench_duck.config.suite import list_campaigns, load_campaign_or_suite
from zoobench_duck.errors import InputError, StaleResultError
from zoobench_duck.results.baselines import read_baselines, require_current_inputs
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.inputs import start_hashing
from zoobench_duck.storage.cache import Cache
from zoobench_duck.storage.hashes import InputVersions


class CampaignStatus(NamedTuple):
    """Its fields are the keys that `list --json` prints."""

    name: str
    kind: str
    title: str | None
    data: str | None
    method: str | None
    result: str


def load_current_baselines(campaign: Campaign) -> Result:
    """Return baselines.json. Raise StaleResultError unless it has the fingerprint of the current inputs."""
    hasher = start_hashing(campaign, Cache.open_user_cache(), InputVersions())
    baselines = read_baselines(campaign)
    require_current_inputs(campaign, baselines, compute_fingerprint(campaign, hasher.wait_for_hashes()))
    return baselines


def list_statuses() -> list[CampaignStatus]:
    """The user's campaigns and suites come first, then the bundled ones."""
    locations = list_named_locations() | list_locations(Path())

    def get_sort_key(name: str) -> tuple[bool, str]:
        return locations[name].directory.resolve().parent == installed.CAMPAIGNS_DIRECTORY, name

    return [_build_status(name, locations[name]) for name in sorted(locations, key=get_sort_key)]


def _build_status(name: str, location: CampaignLocation) -> CampaignStatus:
    kind = "suite" if location.is_suite else "campaign"
    try:
        campaign_or_suite = load_campaign_or_suite(name)
        campaigns = list_campaigns(campaign_or_suite)
    except InputError:
        return CampaignStatus(name, kind, None, None, None, "its settings have an error")
    data = _join_distinct(["synthetic" if campaign.settings.synthetic else "real" for campaign in campaigns])
    methods = _join_distinct([campaign.method.name for campaign in campaigns])
    problems = _join_distinct(list(filter(None, map(_describe_problem, campaigns))))
    return CampaignStatus(name, kind, campaign_or_suite.title, data, methods, problems or "current")


def _describe_problem(campaign: Campaign) -> str | None:
    try:
        load_current_baselines(campaign)
    except StaleResultError:
        return "stale" if campaign.baselines_path.exists() else "not computed"
    except InputError:
        is_fetched = all((campaign.default_results_directory / name).exists() for name in campaign.settings.downloads)
        return "an input is missing or changed" if is_fetched else "needs fetch"
    return None


def _join_distinct(values: list[str]) -> str:
    return ", ".join(dict.fromkeys(values))
