"""`compare`: score the runs against the baselines, and write comparison.json."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from zoobench_duck.commands.result import CommandResult
from zoobench_duck.commands.sessions import load_runs_or_cache, open_verified_session
from zoobench_duck.commands.suite_jobs import run_for_each_campaign
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import InputError, UsageError
from zoobench_duck.extract.comparison import build_comparison, fetch_comparison_facts
from zoobench_duck.extract.leaderboard import build_leaderboard
from zoobench_duck.options import Options
from zoobench_duck.results.ownership import require_replaceable_result
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_file import export_comparison
from zoobench_duck.session.database_ownership import get_wal_path, require_replaceable_database
from zoobench_duck.session.runs import require_runs
from zoobench_duck.storage.atomic import encode_json, open_atomic_path, write_file_atomically, write_unless_read_only
lazy from zoobench_duck.output.comparison import format_comparison
lazy from zoobench_duck.output.leaderboard import format_leaderboard

READ_ONLY_WARNING = "The results directory is read-only, so comparison.json is not saved."


@dataclass(frozen=True)
class ComparedCampaign:
    comparison: Result
    facts: dict[str, Any]
    is_read_only: bool
    """Whether comparison.json should have been saved, and could not be."""


def compare_runs(
    campaign_or_suite: Campaign | Suite,
    options: Options,
    run_names: Sequence[str] = (),
    pair: Sequence[str] | None = None,
) -> CommandResult:
    if isinstance(campaign_or_suite, Suite):
        if run_names or pair:
            raise UsageError(
                "--run and --pair (in Python, runs and pair) require one campaign, got a suite."
                " Specify one of its campaigns."
            )
        return _compare_suite(campaign_or_suite, options)
    campaign = campaign_or_suite
    require_runs(campaign)
    compared = compare_campaign(campaign, options, run_names, pair)

    def format_text(output_format: str) -> str:
        return format_comparison(campaign, compared.comparison | {"facts": compared.facts}, output_format)

    return CommandResult(compared.comparison, format_text, [READ_ONLY_WARNING] if compared.is_read_only else [])


def compare_campaign(
    campaign: Campaign, options: Options, run_names: Sequence[str] = (), pair: Sequence[str] | None = None
) -> ComparedCampaign:
    """Only a comparison of all runs is saved."""
    if pair and pair[0] == pair[1]:
        raise InputError(f'--pair takes two different runs, got "{pair[0]}" twice.')
    selected_names = [*run_names, *(pair or ())]
    with open_verified_session(campaign, options, needs_file=not selected_names) as (session, baselines):
        load_runs_or_cache(session, selected_names)
        comparison = build_comparison(session, baselines, pair)
        is_read_only = not selected_names and not write_unless_read_only(lambda: _save_comparison(session, comparison))
        return ComparedCampaign(comparison, fetch_comparison_facts(session), is_read_only)


def _save_comparison(session: CampaignSession, comparison: Result) -> None:
    """Write comparison.json and campaign.duckdb. Both are complete before either replaces an earlier one."""
    campaign = session.campaign
    require_replaceable_result(campaign.comparison_path, comparison, campaign.default_results_directory)
    with open_atomic_path(campaign.comparison_path) as temporary_comparison:
        temporary_comparison.write_bytes(encode_json(comparison))
        exported_path = export_comparison(session)
        require_replaceable_database(session, campaign.database_path, exported_path)
        with open_atomic_path(campaign.database_path) as temporary_database:
            shutil.copyfile(exported_path, temporary_database)
            get_wal_path(campaign.database_path).unlink(missing_ok=True)


def _compare_suite(suite: Suite, options: Options) -> CommandResult:
    members = run_for_each_campaign(suite, options, compare_campaign).require_success()
    leaderboard = build_leaderboard(suite, [(campaign, compared.comparison) for campaign, compared in members])
    if not leaderboard["models"]:
        raise InputError(
            f"no campaign of {suite.title} has a run. Put tables of subject_id and answer in their runs/ directories."
        )
    require_replaceable_result(suite.comparison_path, leaderboard, suite.location.default_results_directory)
    is_saved = write_unless_read_only(lambda: write_file_atomically(suite.comparison_path, encode_json(leaderboard)))
    is_read_only = not is_saved or any(compared.is_read_only for _, compared in members)

    def format_text(output_format: str) -> str:
        comparisons = [
            comparison | {"facts": compared.facts}
            for comparison, (_, compared) in zip(leaderboard["campaigns"], members, strict=True)
        ]
        campaigns = [campaign for campaign, _ in members]
        return format_leaderboard(campaigns, leaderboard | {"campaigns": comparisons}, output_format)

    return CommandResult(leaderboard, format_text, [READ_ONLY_WARNING] if is_read_only else [])
