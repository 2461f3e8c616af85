"""`score`: score in-memory tables, as a temporary campaign."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.commands.sessions import compute_unstored_baselines
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign
from zoobench_duck.config.settings import RunColumns, Section, Settings, TargetColumns, VoteColumns
from zoobench_duck.errors import InputError, suggest_name
from zoobench_duck.extract.comparison import build_comparison
from zoobench_duck.options import Options
from zoobench_duck.readers.frames import is_frame, write_frame
from zoobench_duck.results.stored_json import Result, decode_subjects
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.inputs import detect_platform_columns
from zoobench_duck.session.loading import load_runs
from zoobench_duck.storage.temporary import create_temporary_directory

type SettingsDict = dict[str, Any]
"""Settings in the structure of campaign.toml."""


def score_frames(
    votes: Any, targets: Any, runs: Any, raw_settings: SettingsDict, columns: Mapping[str, Any], options: Options
) -> Result:
    """`raw_settings` names no files and no columns. Its "runs" holds the settings that every run takes."""
    if is_frame(runs):
        runs = {"model": runs}
    if not isinstance(runs, Mapping):
        raise InputError(
            f'runs must be a table or a dict of tables by name, as in {{"my model": answers}},'
            f" got a {type(runs).__name__}."
        )
    _require_known_roles(columns)
    frames = {"votes": votes, **{f"the run {name}": frame for name, frame in runs.items()}}
    if targets is not None:
        frames["targets"] = targets
    file_names = {name: f"{number}.parquet" for number, name in enumerate(frames)}
    with create_temporary_directory() as directory:
        for name, frame in frames.items():
            write_frame(frame, name, directory / file_names[name])
        if not raw_settings["votes"].get("task"):
            columns = {**detect_platform_columns(directory / file_names["votes"], "choice"), **columns}
        settings = _build_settings(raw_settings, file_names, list(runs), columns)
        campaign = Campaign("tables", directory, settings, directory, directory)
        try:
            return _score_campaign(campaign, replace(options, uses_cache=False, checks_privacy=False))
        except InputError as error:
            raise InputError(_replace_paths(str(error), directory, file_names)) from None


def _score_campaign(campaign: Campaign, options: Options) -> Result:
    if campaign.lacks_targets:
        raise InputError('there are no targets. Pass a table as targets, or set method="leave_one_out".')
    with CampaignSession(campaign, options) as session:
        result = compute_unstored_baselines(session)
        has_subgroups = bool(campaign.settings.targets.columns.subgroup)
        if campaign.settings.runs or has_subgroups:
            load_runs(session)
        if campaign.settings.runs:
            comparison = build_comparison(session, result)
            result |= {key: comparison[key] for key in ("majority_class", "models")}
            result["comparison_notices"] = comparison["notices"]
        if has_subgroups:
            result["subgroup_scores"] = session.fetch_table("subgroup_scores")
        return decode_subjects(result)


def _build_settings(
    raw_settings: SettingsDict, file_names: Mapping[str, str], run_names: list[Any], columns: Mapping[str, Any]
) -> Settings:
    votes = {"file": file_names["votes"], "columns": _select_roles(columns, VoteColumns), **raw_settings["votes"]}
    targets = {"file": file_names.get("targets"), "columns": _select_roles(columns, TargetColumns)}
    run_settings = {"columns": _select_roles(columns, RunColumns), **raw_settings["runs"]}
    runs = [{"name": str(name), "file": file_names[f"the run {name}"], **run_settings} for name in run_names]
    try:
        sections = {"votes": votes, "targets": targets | raw_settings["targets"], "runs": runs}
        return msgspec.convert(raw_settings | sections, Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"a setting is invalid: {str(error).replace('`$.', '`')}.") from None


def _require_known_roles(columns: Mapping[str, Any]) -> None:
    roles = [role for section in (VoteColumns, TargetColumns, RunColumns) for role in section.__struct_fields__]
    for role in columns:
        if role not in roles:
            raise InputError(f'columns has no role "{role}".{suggest_name(role, list(dict.fromkeys(roles)))}')


def _select_roles(columns: Mapping[str, Any], section: type[Section]) -> SettingsDict:
    return {role: name for role, name in columns.items() if role in section.__struct_fields__}


def _replace_paths(message: str, directory: Path, file_names: Mapping[str, str]) -> str:
    """Name each temporary file in `message` as the caller knows it."""
    for name, file_name in {**file_names, "the settings": CAMPAIGN_FILE}.items():
        message = message.replace(str(directory / file_name), name)
    return message
