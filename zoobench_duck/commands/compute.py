"""`compute`: write baselines.json and campaign.duckdb."""

import shutil
from contextlib import ExitStack
from dataclasses import dataclass

from zoobench_duck.commands.result import CommandResult, PrintPartial
from zoobench_duck.commands.sessions import open_session
from zoobench_duck.commands.suite_jobs import run_for_each_campaign
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import StaleResultError
from zoobench_duck.extract.baselines import build_baselines
from zoobench_duck.options import Options
from zoobench_duck.results.baselines import list_baseline_differences, read_baselines
from zoobench_duck.results.frozen import require_draw_unchanged
from zoobench_duck.results.ownership import require_replaceable_result
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import Row
from zoobench_duck.session.database_file import get_base_path
from zoobench_duck.session.database_ownership import get_wal_path, require_replaceable_database
from zoobench_duck.storage.atomic import encode_json, open_atomic_path
lazy from zoobench_duck.output.baselines import format_baselines, format_suite_baselines


@dataclass(frozen=True)
class ComputedCampaign:
    baselines: Result
    ledger: list[Row]
    """Unlike the ledger in `baselines`, it has each outcome's meaning."""


def compute_baselines(
    campaign_or_suite: Campaign | Suite, options: Options, print_partial: PrintPartial | None = None
) -> CommandResult:
    if isinstance(campaign_or_suite, Suite):
        return _compute_suite(campaign_or_suite, options, print_partial)
    computed = compute_campaign(campaign_or_suite, options)
    return CommandResult(
        computed.baselines,
        lambda _: format_baselines(campaign_or_suite, computed.baselines, computed.ledger),
    )


def compute_campaign(campaign: Campaign, options: Options) -> ComputedCampaign:
    """Both files are complete, and the inputs are checked to be unchanged, before either replaces an earlier one."""
    require_draw_unchanged(campaign)
    baselines_path = campaign.results_directory / "baselines.json"
    with ExitStack() as pending_files:
        with open_session(campaign, options, needs_file=True) as session:
            baselines = build_baselines(session)
            ledger = session.fetch_table("ledger")

            stored_baselines = _read_equal_baselines(campaign, baselines)
            if not stored_baselines:
                require_replaceable_result(baselines_path, baselines, campaign.default_results_directory)
            require_replaceable_database(session, campaign.database_path, get_base_path(session))
            shutil.copyfile(
                get_base_path(session), pending_files.enter_context(open_atomic_path(campaign.database_path))
            )
        if not stored_baselines:
            pending_files.enter_context(open_atomic_path(baselines_path)).write_bytes(encode_json(baselines))
        get_wal_path(campaign.database_path).unlink(missing_ok=True)
    return ComputedCampaign(stored_baselines or baselines, ledger)


def _read_equal_baselines(campaign: Campaign, baselines: Result) -> Result | None:
    """Return the stored baselines if they differ from `baselines` only in the tools' versions. They need no write."""
    if campaign.baselines_path.parent != campaign.results_directory:
        return None
    try:
        stored = read_baselines(campaign)
    except StaleResultError:
        return None
    if any(stored.get(key) != baselines[key] for key in ("campaign", "fingerprint")):
        return None
    return None if list_baseline_differences(stored, baselines) else stored


def _compute_suite(suite: Suite, options: Options, print_partial: PrintPartial | None) -> CommandResult:
    results = run_for_each_campaign(suite, options, compute_campaign)
    rows = [(campaign, computed.baselines) for campaign, computed in results.completed]
    if results.failures and print_partial:
        print_partial(format_suite_baselines(rows))
    campaigns = [computed.baselines for _, computed in results.require_success()]
    return CommandResult({"campaigns": campaigns}, lambda _: format_suite_baselines(rows))
