"""`query`: run a user's SQL over a campaign, or over each campaign of a suite."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from zoobench_duck.commands.sessions import require_rules_decided
from zoobench_duck.commands.suite_jobs import run_for_each_campaign
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.settings import Scoring
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import InputError
from zoobench_duck.extract.notices import list_unmatched_drops
from zoobench_duck.options import Options
from zoobench_duck.output import descriptions, terminal
from zoobench_duck.output.notices import describe_unmatched_drop
from zoobench_duck.session import database_file
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.loading import load_inputs
from zoobench_duck.session.query import execute_query, list_named_tables, needs_only_consensus


@dataclass(frozen=True)
class QueryResult:
    column_names: list[str]
    rows: Iterable[tuple[Any, ...]]
    notices: list[str]
    """What the rows do not show, such as that the data is synthetic."""


@contextmanager
def open_query(campaign_or_suite: Campaign | Suite, options: Options, sql: str) -> Iterator[QueryResult]:
    """Yield the result of `sql`. One campaign's rows are streamed, so read them inside the block."""
    if isinstance(campaign_or_suite, Suite):
        yield _query_suite(campaign_or_suite, options, sql)
        return
    with _open_query_session(campaign_or_suite, options, sql) as session:
        notices = _describe_tables(session, sql) + _describe_unused_rows(session, sql)
        yield QueryResult(*execute_query(session, sql), notices)


@contextmanager
def _open_query_session(campaign: Campaign, options: Options, sql: str) -> Iterator[CampaignSession]:
    """The consensus needs no targets, so no check that only scoring needs may stop it."""
    with CampaignSession(campaign, options) as session:
        if campaign.lacks_targets or needs_only_consensus(session, sql):
            database_file.load_cached_tables(session)
        else:
            database_file.load_or_build_tables(session)
            require_rules_decided(session, accepts_stored_rules=True)
        yield session


def _query_suite(suite: Suite, options: Options, sql: str) -> QueryResult:
    def query_member(campaign: Campaign, options: Options) -> QueryResult:
        with _open_query_session(campaign, options, sql) as session:
            notices = _describe_tables(session, sql, prefix=f"{campaign.name}: ")
            column_names, rows = execute_query(session, sql)
            if "campaign" in column_names:
                return QueryResult(column_names, list(rows), notices)
            return QueryResult(["campaign", *column_names], [(campaign.name, *row) for row in rows], notices)

    members = run_for_each_campaign(suite, options, query_member).require_success()
    first_campaign, first_result = members[0]
    for campaign, result in members:
        if result.column_names != first_result.column_names:
            raise InputError(
                f"the query returns different columns for {campaign.name} and {first_campaign.name}."
                " List the columns explicitly in the query."
            )
    rows = [row for _, result in members for row in result.rows]
    return QueryResult(first_result.column_names, rows, [notice for _, result in members for notice in result.notices])


def _describe_tables(session: CampaignSession, sql: str, prefix: str = "") -> list[str]:
    campaign = session.campaign
    notices = []
    if campaign.settings.synthetic or campaign.method.caveat or campaign.settings.scorer != Scoring():
        notices.append(terminal.format_heading(campaign))
    sentences = descriptions.describe_empty_tables(session.fetch_empty_tables(), list_named_tables(session, sql))
    return notices + [prefix + sentence for sentence in sentences]


def _describe_unused_rows(session: CampaignSession, sql: str) -> list[str]:
    outcomes = []
    if "consensus" in list_named_tables(session, sql):
        load_inputs(session, "unscored_outcomes")
        outcomes = session.fetch_table("unscored_outcomes")
    sentences = list(map(describe_unmatched_drop, list_unmatched_drops(session)))
    if outcomes:
        sentences.append(descriptions.describe_unscored_rows(outcomes))
    return list(map(terminal.wrap_paragraphs, sentences))
