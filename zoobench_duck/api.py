"""The Python interface. `campaign` is a directory or a name, and `out` the results directory, as on the command line.

compute, compare, verify and report take a suite too. Their types describe what a campaign gives; for a
suite, cast to result_types.Campaigns or result_types.Leaderboard.
"""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, cast

lazy from duckdb import DuckDBPyConnection

from zoobench_duck.errors import InputError
from zoobench_duck.options import Options
from zoobench_duck.result_types import Baselines, Comparison, Scores
lazy from zoobench_duck.commands.compare import compare_runs
lazy from zoobench_duck.commands.compute import compute_baselines
lazy from zoobench_duck.commands.connect import open_connection
lazy from zoobench_duck.commands.listing import load_current_baselines
lazy from zoobench_duck.commands.report import write_report
lazy from zoobench_duck.commands.score import score_frames
lazy from zoobench_duck.commands.verify import verify_results
lazy from zoobench_duck.config.campaign import Campaign, StrPath, load_campaign
lazy from zoobench_duck.config.suite import Suite, load_campaign_or_suite
lazy from zoobench_duck.readers.frames import is_frame
lazy from zoobench_duck.results.stored_json import decode_subjects

Frame = Any
"""A pandas, Polars or Arrow table."""


def compute(
    campaign: StrPath, out: StrPath | None = None, *, threads: int | None = None, memory_limit: str | None = None
) -> Baselines:
    """Write baselines.json and campaign.duckdb, and return what baselines.json holds."""
    result = compute_baselines(_load_argument(campaign, out), Options(threads, memory_limit))
    return cast(Baselines, decode_subjects(result.value))


def load_baselines(campaign: StrPath, out: StrPath | None = None) -> Baselines:
    """Return what baselines.json holds. Raises StaleResultError unless it fits the present inputs."""
    return cast(Baselines, decode_subjects(load_current_baselines(load_campaign(campaign, out))))


def compare(
    campaign: StrPath,
    out: StrPath | None = None,
    *,
    runs: Sequence[str] = (),
    pair: tuple[str, str] | None = None,
    max_crowd: int = Options.max_crowd,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Comparison:
    """Score the runs against the baselines. A comparison of all runs is also saved as comparison.json."""
    run_names = [runs] if isinstance(runs, str) else runs
    result = compare_runs(_load_argument(campaign, out), Options(threads, memory_limit, max_crowd), run_names, pair)
    return cast(Comparison, result.value)


def verify(
    campaign: StrPath, out: StrPath | None = None, *, threads: int | None = None, memory_limit: str | None = None
) -> Baselines:
    """Compute everything again from the files, and return what baselines.json holds.

    Raises StaleResultError, naming what differs, unless the stored results and frozen files match.
    For a file of an earlier format, whose intervals cannot be checked, return the result with recomputed intervals.
    """
    result = verify_results(_load_argument(campaign, out), Options(threads, memory_limit))
    return cast(Baselines, decode_subjects(result.value))


def report(
    campaign: StrPath,
    file: StrPath,
    out: StrPath | None = None,
    *,
    max_crowd: int = Options.max_crowd,
    threads: int | None = None,
    memory_limit: str | None = None,
) -> Path:
    """Write the campaign's page (.html), its methodology note (.md) or a suite's site (a directory)."""
    result = write_report(_load_argument(campaign, out), Options(threads, memory_limit, max_crowd), Path(file))
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=2)
    return Path(file)


def score(
    votes: Frame,
    targets: Frame | None = None,
    runs: Mapping[str, Frame] | Frame | None = None,
    *,
    columns: Mapping[str, str | list[str]] | None = None,
    method: Literal["direct_target", "leave_one_out", "consensus_target"] = "direct_target",
    min_consensus: float | None = None,
    scorer: str | Mapping[str, Any] = "exact",
    labels: Mapping[str, Sequence[str]] | None = None,
    exclude: Sequence[str | int] = (),
    repeats: Literal["keep", "first"] | None = None,
    unvoted: Literal["error", "drop"] = "error",
    missing: Literal["error", "wrong"] = "error",
    extract: str | None = None,
    synthetic: bool = False,
    source: str | None = None,
    threads: int | None = None,
    memory_limit: str | None = None,
    **vote_settings: Any,
) -> Scores:
    """Score pandas, Polars or Arrow tables through the same SQL and checks as a campaign. It writes no results.

    Returns what baselines.json would hold, with `models` if there are runs. The settings mean what they do
    in campaign.toml. `columns` serves all the tables, and any other setting of [votes] may be given too.
    """
    raw_settings = {
        "synthetic": synthetic,
        "method": method,
        "min_consensus": min_consensus,
        "scorer": {"name": scorer} if isinstance(scorer, str) else scorer,
        "labels": labels or {},
        "votes": {"exclude": exclude, "repeats": repeats, **vote_settings},
        "targets": {"unvoted": unvoted, "source": source},
        "runs": {"missing": missing, "extract": extract},
    }
    options = Options(threads, memory_limit)
    return cast(
        Scores, score_frames(votes, targets, {} if runs is None else runs, raw_settings, columns or {}, options)
    )


def connect(
    campaign: StrPath,
    out: StrPath | None = None,
    *,
    tables: Sequence[str] = (),
    threads: int | None = None,
    memory_limit: str | None = None,
) -> DuckDBPyConnection:
    """Return an in-memory connection that holds the method's tables and the crowd curve.

    A campaign with runs also gets the models' scores, so a broken run raises InputError.
    `tables` names any others to build.
    """
    return open_connection(load_campaign(campaign, out), Options(threads, memory_limit), tables)


def _load_argument(campaign: StrPath, out: StrPath | None) -> Campaign | Suite:
    if is_frame(campaign):
        raise InputError(
            "campaign must be a directory or a name, got a table. For tables, use zoobench_duck.score(votes, targets)."
        )
    return load_campaign_or_suite(campaign, out)
