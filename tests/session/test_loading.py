"""A session runs only SQL, so a table that needs an input file must be requested through `load_inputs`."""

import pytest

from tests.exports import build_row
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.extract.report import NOTE_TABLES, PAGE_TABLES
from zoobench_duck.options import Options
from zoobench_duck.session.campaign_session import CampaignSession, is_raw
from zoobench_duck.session.database_file import COMPARISON_TABLES, list_stored_tables

TABLES_BUILT_WITHOUT_INPUTS = (
    *COMPARISON_TABLES,
    *NOTE_TABLES,
    *PAGE_TABLES,
    "off_scale_labels",
    "offered_labels",
    "subject_images",
)
TABLE_VOTES = {1: ["A"]}
EXPORT_VOTES = [build_row(1, "A")]


def test_building_a_table_whose_file_is_not_loaded_is_an_error(create_campaign):
    campaign = load_campaign(create_campaign(TABLE_VOTES, {1: "A"}))
    with CampaignSession(campaign, Options()) as session, pytest.raises(RuntimeError, match="raw_vote_lines"):
        session.build_tables("row_counts")


@pytest.mark.parametrize(
    ("votes", "targets", "settings"),
    [
        (TABLE_VOTES, {1: "A"}, {"votes_toml": "drop.site = 'x'", "targets_toml": "columns.subgroup = 'site'"}),
        (TABLE_VOTES, {1: "A"}, {"suffix_toml": "[scorer]\nname = 'overlap'"}),
        (TABLE_VOTES, None, {"prefix_toml": "method = 'leave_one_out'"}),
        (EXPORT_VOTES, None, {"prefix_toml": "method = 'consensus_target'\nmin_consensus = 0.5"}),
        (EXPORT_VOTES, None, {"targets_toml": "gold_standard = true"}),
        (EXPORT_VOTES, None, {"targets_toml": "metadata_key = 'label'"}),
    ],
    ids=["filters", "sets", "leave_one_out", "consensus_target", "gold", "metadata"],
)
def test_later_commands_need_only_the_stored_tables_and_the_runs(create_campaign, votes, targets, settings):
    with CampaignSession(load_campaign(create_campaign(votes, targets, **settings)), Options()) as session:
        steps = session.runner.plan_steps(*TABLES_BUILT_WITHOUT_INPUTS, existing=list_stored_tables(session))
    raw_tables = {step.name for step in steps if is_raw(step.name)}
    assert raw_tables == {"raw_run_lines", "raw_run_filters", "raw_run_samples", "raw_run_rows"}
