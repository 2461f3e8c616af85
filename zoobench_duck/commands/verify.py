"""`verify`: compute everything again from the files, with no cache, and compare it with what is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from zoobench_duck.commands.result import CommandResult, PrintPartial
from zoobench_duck.commands.sessions import open_verified_session
from zoobench_duck.commands.suite_jobs import SuiteResults, run_for_each_campaign
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import InputError, StaleResultError
from zoobench_duck.extract.comparison import build_comparison
from zoobench_duck.extract.leaderboard import build_leaderboard
from zoobench_duck.options import Options
from zoobench_duck.output.verification import Verification, format_leaderboard_status, format_verification
from zoobench_duck.results import comparison
from zoobench_duck.results.baselines import has_obsolete_intervals, read_baselines
from zoobench_duck.results.frozen import describe_unchecked_files, verify_frozen_files
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_check import verify_database
from zoobench_duck.session.loading import load_runs


def verify_results(
    campaign_or_suite: Campaign | Suite, options: Options, print_partial: PrintPartial | None = None
) -> CommandResult:
    if isinstance(campaign_or_suite, Suite):
        return _verify_suite(campaign_or_suite, options, print_partial)
    verification = verify_campaign(campaign_or_suite, options)
    return CommandResult(verification.baselines, lambda _: format_verification(campaign_or_suite, verification))


def verify_campaign(campaign: Campaign, options: Options) -> Verification:
    """Raise one error for the frozen files and the results together, so that neither hides the other."""
    errors: list[InputError] = []
    computed_comparison = None
    with _collect_error(errors):
        frozen_files = list(verify_frozen_files(campaign))
    with _collect_error(errors):
        unchecked = describe_unchecked_files(campaign)
        stored_comparison = comparison.read_comparison(campaign)
        max_crowd = stored_comparison["max_crowd"] if stored_comparison else options.max_crowd
        options = replace(options, uses_cache=False, checks_privacy=False, max_crowd=max_crowd)
        has_database = campaign.database_path.exists()
        with open_verified_session(campaign, options, needs_file=has_database) as (session, baselines):
            if stored_comparison:
                computed_comparison = _verify_comparison(session, baselines, stored_comparison)
            if has_database and stored_comparison:
                unchecked += verify_database(session, database_file.export_comparison(session))
            elif has_database:
                unchecked += verify_database(session, database_file.get_base_path(session))
    _raise_errors(errors)
    return Verification(
        baselines=baselines,
        has_obsolete_baselines=has_obsolete_intervals(read_baselines(campaign)),
        comparison=computed_comparison,
        has_obsolete_comparison=stored_comparison is not None and comparison.has_obsolete_intervals(stored_comparison),
        has_database=has_database,
        frozen_files=frozen_files,
        unchecked=unchecked,
    )


def _verify_comparison(session: CampaignSession, baselines: Result, stored: Result) -> Result:
    """Return the recomputed comparison. The hashes come first, so that a changed run is named even if unreadable."""
    try:
        comparison.require_same_runs(session.campaign, stored, session.runs.all)
        load_runs(session)
        computed = build_comparison(session, baselines)
    except InputError as error:  # an unreadable run makes the stored result stale too
        raise StaleResultError(str(error)) from None
    comparison.require_same_comparison(session.campaign, stored, computed)
    return computed


def _verify_suite(suite: Suite, options: Options, print_partial: PrintPartial | None) -> CommandResult:
    results = run_for_each_campaign(suite, options, verify_campaign)
    sections = [format_verification(campaign, verification) for campaign, verification in results.completed]
    try:
        leaderboard = _verify_leaderboard(suite, results)
    except InputError:
        if sections and print_partial:
            print_partial("\n\n".join(sections) + "\n")
        raise
    is_obsolete = leaderboard is not None and comparison.has_obsolete_intervals(leaderboard)
    sections.append(format_leaderboard_status(suite, leaderboard is not None, is_obsolete))
    campaigns = [verification.baselines for _, verification in results.completed]
    return CommandResult({"campaigns": campaigns}, lambda _: "\n\n".join(sections))


def _verify_leaderboard(suite: Suite, results: SuiteResults[Verification]) -> Result | None:
    """Check the suite's comparison.json against its campaigns' recomputed ones. Return it, or None if there is none.

    A campaign whose verdicts have changed is an error, but must not hide the suite's own changed verdicts.
    """
    comparisons = {campaign.name: verification.comparison for campaign, verification in results.completed}
    for name, error in results.failures.items():
        if isinstance(error, comparison.ChangedVerdictsError):
            comparisons[name] = error.computed
        else:
            results.require_success()  # raises, since this campaign has no recomputed comparison
    errors: list[InputError] = []
    with _collect_error(errors):
        results.require_success()
    with _collect_error(errors):
        if stored := comparison.read_comparison(suite):
            _require_same_leaderboard(suite, stored, comparisons)
    _raise_errors(errors)
    return stored


def _require_same_leaderboard(suite: Suite, stored: Result, comparisons: dict[str, Result | None]) -> None:
    campaigns = [suite.load_campaign(name) for name in suite.members]
    members = [(campaign, computed) for campaign in campaigns if (computed := comparisons[campaign.name])]
    if causes := [f"{name} has no comparison.json" for name, computed in comparisons.items() if not computed]:
        raise comparison.build_stale_error(suite, "does not match its campaigns' results: " + "; ".join(causes[:5]))
    comparison.require_same_leaderboard(suite, campaigns, stored, build_leaderboard(suite, members))


def _raise_errors(errors: list[InputError]) -> None:
    if len(errors) > 1:
        raise StaleResultError("\n".join(dict.fromkeys(map(str, errors))))
    if errors:
        raise errors[0]


@contextmanager
def _collect_error(errors: list[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        errors.append(error)
