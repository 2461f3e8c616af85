"""`sql`: print the script behind a table."""

from dataclasses import replace

from zoobench_duck.commands.sessions import require_rules_decided
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.options import Options
from zoobench_duck.output import terminal
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_file import build_base_tables
from zoobench_duck.session.loading import load_inputs
from zoobench_duck.session.shell_script import build_shell_script


def build_script(campaign: Campaign, options: Options, table_name: str) -> str:
    """The table is built first, with no cache. That runs the checks, and shows whether the shell can read the files."""
    with CampaignSession(campaign, replace(options, uses_cache=False)) as session:
        table = session.resolve_table_name(table_name)
        if table == "provenance":
            build_base_tables(session)
        load_inputs(session, table)
        session.build_tables(table)
        if not campaign.lacks_targets and table != "consensus":
            require_rules_decided(session, accepts_stored_rules=True)
        heading = terminal.format_script_heading(campaign, table, session.fetch_empty_tables())
        return terminal.join_sections(heading, build_shell_script(session, table))
