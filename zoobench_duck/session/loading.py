"""Load input files into a session, from the cache where it has their rows."""

from collections.abc import Sequence

from zoobench_duck.config.settings import normalize_column_name
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.runs import open_run
from zoobench_duck.readers.sources import prepare_source
from zoobench_duck.readers.streams import escape_glob
from zoobench_duck.session import inputs
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.row_loading import load_rows
from zoobench_duck.session.runs import build_run_row, require_same_images
from zoobench_duck.session.table_cache import RowCacheEntry, compute_login_salt, is_large_input
from zoobench_duck.storage.cache import Cache

VOTE_TABLES = (
    "raw_rows",
    "raw_subjects",
    "raw_login_hashes",
    "raw_answers",
    "raw_rounded_ids",
    "raw_tasks",
    "raw_answer_items",
    "raw_unmatched_vote_drops",
)
"""What later steps need of the vote files, for any cohort and rules. They are cached, so none holds a login."""
TARGET_TABLES = ("raw_targets", "raw_unmatched_target_drops", "raw_target_filter_hashes")
METADATA_TABLES = ("raw_metadata", "raw_unmatched_target_drops", "raw_target_filter_hashes")


def load_inputs(session: CampaignSession, *tables: str) -> None:
    """Load each input that `tables` need and that is not loaded yet."""
    missing = session.list_missing_tables(*tables)
    if "targets" in missing and session.runs_checks and not session.is_pool:
        inputs.require_targets(session.campaign)
    if "raw_published_columns" in missing:  # first, since the errors of other checks can quote a cell
        session.build_tables("raw_published_columns")
    if "raw_target_lines" in missing:  # before the votes, so that its errors do not wait for a large export
        _load_targets(session)
    if missing.intersection(VOTE_TABLES):
        _load_votes(session)
    if "raw_excluded_volunteers" in missing:
        _bind_excluded_volunteers(session)
    if "runs" in missing or "raw_run_lines" in missing:
        load_runs(session)


def load_files(session: CampaignSession, table: str, role: str, files: Sequence[InputFile]) -> None:
    """Build `table` from the rows of `files`. Checks refer to them as `role`."""
    session.files_by_role[role] = files
    directory = session.temporary_directory
    sources = [prepare_source(file, directory / f"{role}_{number}") for number, file in enumerate(files, 1)]
    session.sources[table] = load_rows(session.runner, table, sources, directory)


def load_runs(session: CampaignSession, names: Sequence[str] = ()) -> None:
    """Load the runs in `names` or, if it is empty, all runs."""
    campaign, runs = session.campaign, session.runs.select_runs(names)
    paths = [campaign.resolve_input(run.file) for run in runs]
    all_paths = {campaign.directory / run.file for run in session.runs.all}
    session.versions.untrack_files(all_paths - set(paths) - set(session.hasher.paths))  # one may still be written
    hasher = session.start_hashing(paths)
    opened_runs = [
        open_run(run, path, session.temporary_directory / f"runs_{number}")
        for number, (run, path) in enumerate(zip(runs, paths, strict=True), 1)
    ]
    hashes = hasher.wait_for_hashes()

    run_rows, filter_rows, sample_rows = [], [], []
    for number, (run, path, opened_run) in enumerate(zip(runs, paths, opened_runs, strict=True), 1):
        require_same_images(campaign, opened_run)
        run_rows.append({"file_no": number, **build_run_row(campaign, opened_run, run, hashes[path])})
        filter_rows.append({"file_no": number, "filters": run.filters})
        sample_rows += [
            {"file_no": number, "name": name, "cells": cells} for name, cells in opened_run.other_cells.items()
        ]
        session.files_by_role[opened_run.source.variable_name] = [opened_run.source.file]
    sources = [opened_run.source for opened_run in opened_runs]
    _bind_header(session, "runs", [source.file for source in sources if source.format != "jsonl"])
    session.bind_json("raw_run_filters", filter_rows)
    session.bind_json("raw_run_samples", sample_rows)
    session.bind_json("runs", run_rows)
    session.bind_json("n_runs", len(session.runs.all))

    session.drop_tables("raw_run_lines")
    session.build_tables("runs")
    session.sources["raw_run_lines"] = load_rows(session.runner, "raw_run_lines", sources, session.temporary_directory)
    session.versions.require_unchanged()


def _load_targets(session: CampaignSession) -> None:
    settings = session.campaign.settings.targets
    files = inputs.open_target_files(session.campaign, session.is_pool)
    if settings.filter_columns:
        session.runner.bind_text("salt", compute_login_salt(session.vote_files))
    tables = METADATA_TABLES if settings.metadata_key else TARGET_TABLES
    _stage_files(session, "raw_target_lines", "targets", files, tables)


def _load_votes(session: CampaignSession) -> None:
    session.runner.bind_text("salt", compute_login_salt(session.vote_files))
    _stage_files(session, "raw_vote_lines", "votes", session.vote_files, VOTE_TABLES)


def _stage_files(
    session: CampaignSession, line_table: str, role: str, files: Sequence[InputFile], staged_tables: Sequence[str]
) -> None:
    """Load `staged_tables` from the cache. On a miss, load `files` into `line_table`, then build and cache them."""
    runner, options = session.runner, session.options
    session.files_by_role[role] = files
    _bind_header(session, role, files)
    tables = [table for table in staged_tables if session.has_table(table) and runner.plan_steps(table, existing=())]
    entry = None
    if session.cache and is_large_input([file.path for file in files]):
        copy_path = session.temporary_directory / f"{role}.duckdb"
        entry = RowCacheEntry(session.cache, runner, tables, files, session.hasher, copy_path)
    if line_table not in runner.built:
        if entry and entry.load_tables():
            return
        if role == "votes" and options.shared_tasks and options.temporary_cache_directory:
            _load_shared_export(session, Cache(options.temporary_cache_directory))
        else:
            load_files(session, line_table, role, files)
    session.build_tables(*tables, force_checks=True)  # these are about the files, so init runs them too
    intermediate_tables = {step.name for step in runner.plan_steps(*tables, existing=())} - set(tables)
    session.drop_tables(*intermediate_tables)
    if entry:
        entry.store_tables()


def _load_shared_export(session: CampaignSession, temporary_cache: Cache) -> None:
    """Parse an export once for all of a suite's tasks. Its lines hold logins, so only `temporary_cache` keeps them."""
    files, copy_path = session.vote_files, session.temporary_directory / "shared.duckdb"
    entry = RowCacheEntry(temporary_cache, session.runner, ["raw_vote_lines"], files, session.hasher, copy_path)
    session.bind_json("tasks", session.options.shared_tasks)
    if not entry.load_tables():
        load_files(session, "raw_vote_lines", "votes", files)
        entry.store_tables()
    session.bind_json("tasks", session.campaign.settings.votes.tasks)


def _bind_header(session: CampaignSession, role: str, files: Sequence[InputFile]) -> None:
    """Bind the column names, so that a check can find a header row among the data."""
    names = {normalize_column_name(name) for file in files for name in file.header}
    session.bind_json(f"{role}_header", sorted(names - {""}))


def _bind_excluded_volunteers(session: CampaignSession) -> None:
    path = inputs.resolve_excluded_volunteers(session.campaign)
    session.files_by_role["excluded_volunteers"] = [InputFile(path, "csv")]
    session.runner.bind_text("excluded_volunteers", escape_glob(path))
