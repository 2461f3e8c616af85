"""Write the tables of campaign.duckdb to a file, or load them from the cache's copy of it.

The base file holds the tables of `compute`. The comparison file adds those of `compare`. Both are in the session's
temporary directory, since DuckDB cannot write to a path that contains a question mark.
"""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import duckdb
import msgspec

from zoobench_duck import __version__, installed
from zoobench_duck.errors import InputError
from zoobench_duck.runner.catalog import read_sql_files
from zoobench_duck.runner.runner import ExportPlan
from zoobench_duck.session import table_cache
from zoobench_duck.session.campaign_session import CampaignSession, is_raw
from zoobench_duck.session.loading import load_inputs
from zoobench_duck.storage.cache import compute_cache_key

BASELINE_TABLES = (
    "baseline_intervals",
    "interval_limits",
    "ledger",
    "summary",
    "unknown_choices",
    "unchosen_targets",
    "subject_results",
    "notices",
)
"""The tables behind baselines.json."""
BASE_TABLES = (
    *BASELINE_TABLES,
    "consensus",
    "subgroups",
    "scored_votes",
    "empty_tables",
    "provenance",
    "contents",
)
COMPARISON_TABLES = (
    "comparison",
    "standings",
    "comparison_facts",
    "comparison_notices",
    "subjects_needed",
    "model_pairs",
    "subgroup_scores",
)
UNSTORED_TABLES = ("votes", "shared_vote_ids", "answers", "answer_names")
"""The file holds each vote once, in screening, and each answer once, in scored_answers."""
TABLES_STORED_AS_VIEWS = ("choice_counts",)
"""Counting on demand is faster than writing the counts."""
SMALL_FILE_MAX_VOTES = 100_000


def get_base_path(session: CampaignSession) -> Path:
    return session.temporary_directory / "campaign.duckdb"


def list_stored_tables(session: CampaignSession, tables: Sequence[str] = BASE_TABLES) -> list[str]:
    """Return `tables` and their dependencies in build order, without raw tables and UNSTORED_TABLES."""
    names = [step.name for step in session.runner.plan_steps(*tables, existing=()) if step.kind != "check"]
    return [name for name in names if not is_raw(name) and name not in UNSTORED_TABLES]


def get_tool_versions() -> dict[str, str]:
    sql_hash = hashlib.sha256(msgspec.json.encode(read_sql_files(installed.SQL_DIRECTORY))).hexdigest()
    return {"zoobench_duck": __version__, "duckdb": duckdb.__version__, "sql": f"sha256:{sql_hash}"}


def load_or_build_tables(session: CampaignSession, needs_file: bool = False) -> None:
    """Load BASE_TABLES from the cache, or build them. With `needs_file`, the base file exists afterwards."""
    if load_cached_tables(session):
        return
    build_base_tables(session)
    if needs_file or session.options.uses_cache:
        try:
            _export_base_tables(session)
        except duckdb.Error:
            if needs_file:
                raise _build_write_error(session) from None


def load_cached_tables(session: CampaignSession) -> bool:
    """Attach the cache's copy of the base file. Return False if it has none for these inputs."""
    if not session.cache or not session.hasher.may_be_cached():
        return False
    return table_cache.attach_entry(session.cache, _compute_base_key(session), session.runner, get_base_path(session))


def build_base_tables(session: CampaignSession) -> None:
    load_inputs(session, *BASE_TABLES)
    session.build_tables(*BASELINE_TABLES)  # these need not wait for the hashes, and the provenance must
    session.bind_json("provenance", {"fingerprint": session.compute_fingerprint().value, **get_tool_versions()})
    session.build_tables(*BASE_TABLES)


def load_cached_comparison(session: CampaignSession) -> bool:
    """Attach the cache's copy of the comparison file. Return False if it has none for the current runs."""
    path = _get_comparison_path(session)
    if not session.cache or not session.options.uses_cache or path.exists():
        return False
    run_paths = [session.campaign.resolve_input(run.file) for run in session.runs.all]
    hashes = session.start_hashing(run_paths).wait_for_hashes()
    key = _compute_comparison_key(session, [hashes[run_path] for run_path in run_paths])
    return table_cache.attach_entry(session.cache, key, session.runner, path, only_new=True)


def export_comparison(session: CampaignSession) -> Path:
    """Return the path of the comparison file, writing it unless it came from the cache. All runs must be loaded."""
    path = _get_comparison_path(session)
    if path.exists():
        return path
    shutil.copyfile(get_base_path(session), path)
    session.build_tables(*COMPARISON_TABLES)
    base_tables = list_stored_tables(session)
    tables = [name for name in list_stored_tables(session, COMPARISON_TABLES) if name not in base_tables]
    try:
        session.runner.export_tables(path, ExportPlan(tables, list(filter(session.runner.catalog.is_view, tables))))
    except duckdb.Error:
        raise _build_write_error(session) from None
    if session.cache:
        hashes = {row["name"]: row["sha256"] for row in session.fetch_table("runs")}
        key = _compute_comparison_key(session, [hashes[run.name] for run in session.runs.all])
        table_cache.store_file(session.cache, key, path)
    return path


def _export_base_tables(session: CampaignSession) -> None:
    (summary,) = session.fetch_table("summary")
    session.drop_raw_tables()
    runner, tables = session.runner, list_stored_tables(session)
    plan = ExportPlan(
        tables,
        as_views=[*filter(runner.catalog.is_view, tables), *TABLES_STORED_AS_VIEWS],
        macro_files=[file for file in runner.macros if not file.startswith(("staging/", "checks/"))],
        is_small=summary["n_votes"] < SMALL_FILE_MAX_VOTES,
    )
    runner.export_tables(get_base_path(session), plan)
    if session.cache:
        table_cache.store_file(session.cache, _compute_base_key(session), get_base_path(session))


def _get_comparison_path(session: CampaignSession) -> Path:
    return session.temporary_directory / "comparison.duckdb"


def _compute_base_key(session: CampaignSession) -> str:
    return table_cache.compute_campaign_key(session.runner, session.campaign, session.compute_fingerprint())


def _compute_comparison_key(session: CampaignSession, run_hashes: list[str]) -> str:
    """The key includes the frozen images' hashes, since an Inspect log is checked against them."""
    runs = list(zip(session.runs.all, run_hashes, strict=True))
    draw = session.campaign.draw
    image_hashes = (draw.images, draw.original_images) if draw else None
    return compute_cache_key("compared", _compute_base_key(session), runs, image_hashes, session.options.max_crowd)


def _build_write_error(session: CampaignSession) -> InputError:
    return InputError(
        f"{session.temporary_directory.parent}: cannot write temporary files. Free some disk space, or set TMPDIR."
    )
