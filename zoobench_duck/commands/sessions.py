"""Open a campaign's session with its tables built: the first steps of most commands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.errors import InputError, StaleResultError
from zoobench_duck.extract.baselines import build_baselines
from zoobench_duck.options import Options
from zoobench_duck.results.baselines import (
    has_obsolete_intervals,
    read_baselines,
    require_current_inputs,
    require_same_baselines,
)
from zoobench_duck.results.frozen import require_draw_unchanged
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.inputs import require_targets
from zoobench_duck.session.loading import load_inputs, load_runs


@contextmanager
def open_session(
    campaign: Campaign, options: Options, needs_file: bool = False, accepts_stored_rules: bool = False
) -> Iterator[CampaignSession]:
    """Yield a session with the tables that the current inputs give, whether or not `compute` has stored them."""
    with CampaignSession(campaign, options) as session:
        database_file.load_or_build_tables(session, needs_file)
        require_rules_decided(session, accepts_stored_rules)
        yield session


@contextmanager
def open_verified_session(
    campaign: Campaign, options: Options, needs_file: bool = False
) -> Iterator[tuple[CampaignSession, Result]]:
    """Yield a session, and its baselines in the latest format. Raise StaleResultError unless baselines.json agrees."""
    require_targets(campaign)
    require_draw_unchanged(campaign)
    with CampaignSession(campaign, options) as session:
        stored = read_baselines(campaign)
        try:
            database_file.load_or_build_tables(session, needs_file)  # a large new file is parsed while it is hashed
        except InputError:
            require_current_inputs(campaign, stored, session.compute_fingerprint())  # report a changed input first
            raise
        require_current_inputs(campaign, stored, session.compute_fingerprint())
        computed = build_baselines(session)
        require_same_baselines(campaign, stored, computed)
        yield session, computed if has_obsolete_intervals(stored) else stored


def compute_unstored_baselines(session: CampaignSession) -> Result:
    """Build only the tables behind the baselines, and write no database file."""
    load_inputs(session, *database_file.BASELINE_TABLES)
    session.build_tables(*database_file.BASELINE_TABLES)
    require_rules_decided(session)
    return build_baselines(session)


def load_runs_or_cache(session: CampaignSession, names: Sequence[str] = ()) -> None:
    """Load the runs in `names`. If it is empty, take the comparison of all runs from the cache, or load them all."""
    if names or not database_file.load_cached_comparison(session):
        load_runs(session, names)


def require_rules_decided(session: CampaignSession, accepts_stored_rules: bool = False) -> None:
    """Raise InputError if `[votes] repeats` or `live_only` is unset, and changes a baseline by more than 0.01.

    A stored result was computed with every vote kept, and must stay readable. So a command that only reads sets
    `accepts_stored_rules`, which skips the check if baselines.json has the current fingerprint.
    """
    if accepts_stored_rules and _has_current_result(session):
        return
    load_inputs(session, "undecided_rules")
    session.build_tables("undecided_rules")
    session.drop_tables("undecided_rules")


def _has_current_result(session: CampaignSession) -> bool:
    try:
        return read_baselines(session.campaign).get("fingerprint") == session.compute_fingerprint().value
    except StaleResultError:
        return False
