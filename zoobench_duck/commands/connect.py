"""`connect`: return a DuckDB connection that holds a campaign's tables."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from zoobench_duck.commands.sessions import open_session
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.options import Options
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.connection import copy_to_connection
from zoobench_duck.session.database_file import COMPARISON_TABLES
from zoobench_duck.session.loading import load_inputs


def open_connection(campaign: Campaign, options: Options, extra_tables: Sequence[str]) -> DuckDBPyConnection:
    if campaign.lacks_targets:
        with CampaignSession(campaign, options) as session:
            return _build_connection(session, ["consensus", "screened_votes"], extra_tables)
    with open_session(campaign, options, needs_file=True, accepts_stored_rules=True) as session:
        tables = ["crowd_curve"]
        if session.runs.all:
            tables += COMPARISON_TABLES
        if campaign.settings.targets.columns.subgroup:
            tables.append("subgroup_scores")
        return _build_connection(session, tables, extra_tables)


def _build_connection(session: CampaignSession, tables: list[str], extra_tables: Sequence[str]) -> DuckDBPyConnection:
    all_tables = [*tables, *map(session.resolve_table_name, extra_tables)]
    load_inputs(session, *all_tables)
    session.build_tables(*all_tables)
    return copy_to_connection(session)
