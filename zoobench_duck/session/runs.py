"""Find a campaign's runs, and describe them to the SQL."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.methods import BASELINES
from zoobench_duck.config.public_paths import redact_path, redact_settings
from zoobench_duck.config.settings import Run, strip_compression_suffix
from zoobench_duck.errors import InputError, suggest_name
from zoobench_duck.readers import inspect_logs, streams
from zoobench_duck.readers.inspect_logs import LogHeader
from zoobench_duck.readers.runs import OpenedRun
from zoobench_duck.session.log_names import TIMESTAMP_PREFIX, name_logs
from zoobench_duck.storage.hashes import InputVersions

RUN_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".ndjson", ".json", ".eval")
INSPECT_INDEX_FILES = ("logs.json", "listing.json", "eval-set.json")


@dataclass(frozen=True)
class CampaignRuns:
    all: list[Run]
    skipped_files: dict[str, str]
    """The reason why each other file in runs/ is not read."""

    def select_runs(self, names: Sequence[str]) -> list[Run]:
        """Return the runs in `names` or, if it is empty, all runs."""
        for name, run_count in Counter(run.name for run in self.all).items():
            if run_count > 1 or name in BASELINES:
                cause = "is reserved for a baseline" if name in BASELINES else f"is used by {run_count} runs"
                raise InputError(f'the name "{name}" {cause}. Set a unique name for each run under [[runs]].')
        for name in names:
            self.require_name(name)
        return [run for run in self.all if not names or run.name in names]

    def require_name(self, name: str) -> None:
        names = [run.name for run in self.all]
        if name not in names:
            raise InputError(f'there is no run "{name}".{suggest_name(name, names)}')


def find_runs(campaign: Campaign, versions: InputVersions) -> CampaignRuns:
    """Return the runs that campaign.toml lists, and the other files in runs/ that have one of RUN_SUFFIXES."""
    listed_runs = campaign.settings.runs
    unlisted_runs, skipped_files = _scan_runs_directory(campaign)
    versions.track_files(
        parent / run.file
        for run in listed_runs + unlisted_runs
        for parent in (campaign.directory, campaign.default_results_directory)
    )
    timestamped_runs = [
        run for run in listed_runs + unlisted_runs if run.name == run.stem and TIMESTAMP_PREFIX.match(run.name)
    ]
    headers = {run.file: inspect_logs.read_log_header(campaign.resolve_input(run.file)) for run in timestamped_runs}
    logs = {file: header for file, header in headers.items() if header}
    for file in _find_superseded_logs(logs).intersection(run.file for run in unlisted_runs):
        skipped_files[file] = "a retry finished it"
        del logs[file]
    names = name_logs(logs, {run.file: redact_settings(run.settings) for run in timestamped_runs})
    runs = []
    for run in listed_runs + unlisted_runs:
        if run in timestamped_runs and run.file in names:
            runs.append(msgspec.structs.replace(run, name=names[run.file]))
        elif run.file not in skipped_files:
            runs.append(run)
    return CampaignRuns(runs, skipped_files)


def require_runs(campaign: Campaign) -> None:
    unlisted_runs, skipped_files = _scan_runs_directory(campaign)
    if not campaign.settings.runs and not unlisted_runs:
        causes = "".join(f" {file} is not read: {cause}." for file, cause in skipped_files.items())
        raise InputError(
            f"{campaign.name} has no runs. Put a table of subject_id and answer in {campaign.runs_directory}.{causes}"
        )


def _scan_runs_directory(campaign: Campaign) -> tuple[list[Run], dict[str, str]]:
    """Return the unlisted runs in runs/, and the reason why each other unlisted file is not a run."""
    listed_paths = {(campaign.directory / run.file).resolve() for run in campaign.settings.runs}
    listed_paths |= {parent for path in listed_paths for parent in path.parents}
    unlisted_runs, skipped_files = [], {}
    for path in sorted(campaign.runs_directory.glob("[!.~]*")):
        if path.resolve() in listed_paths:
            continue
        if cause := _get_skip_reason(path):
            skipped_files[f"runs/{path.name}"] = cause
        else:
            unlisted_runs.append(Run(file=f"runs/{path.name}"))
    return unlisted_runs, skipped_files


def _get_skip_reason(path: Path) -> str | None:
    if path.is_dir():
        return "it is a folder"
    if path.name in INSPECT_INDEX_FILES:
        return "it is Inspect's index"
    if strip_compression_suffix(path.name).suffix.lower() not in RUN_SUFFIXES:
        return "its ending is not that of a run"
    if path.suffix.lower() not in (*RUN_SUFFIXES, ".gz") and streams.detect_compression(path) == "none":
        return "it is not packed as its ending says"
    return None


def _find_superseded_logs(logs: dict[str, LogHeader]) -> set[str]:
    """`inspect eval-retry` writes a new log of the same task, and leaves the old one."""
    completed_tasks = {header.eval.task_id for header in logs.values() if header.is_complete} - {""}
    return {file for file, header in logs.items() if not header.is_complete and header.eval.task_id in completed_tasks}


def require_same_images(campaign: Campaign, opened_run: OpenedRun) -> None:
    """Raise InputError if a log's image hashes differ from the campaign's, as after `prepare --replace`."""
    logged_hashes = opened_run.log.task_metadata.get("images") if opened_run.log else None
    if isinstance(logged_hashes, dict) and campaign.draw:
        for name, digest in campaign.draw.images.items():
            if logged_hashes.get(name, digest) not in (digest, campaign.draw.original_images.get(name)):
                raise InputError(
                    f"{opened_run.source.file.path}: the model was shown a different version of the image {name}."
                    " Move this log out of runs/, and run the model again."
                )


def build_run_row(campaign: Campaign, opened_run: OpenedRun, configured_run: Run, sha256: str) -> dict[str, Any]:
    """Return a row of sql/staging/runs/runs.sql. `configured_run` is the run before its log added to it."""
    run, log = opened_run.run, opened_run.log
    return {
        **msgspec.structs.asdict(run),
        "file": redact_path(run.file, campaign.directory),
        "settings": redact_settings(run.settings),
        "sha256": sha256,
        "is_inspect_log": bool(log),
        "asks_for_letter": log and log.asks_for_letter,
        "is_trial": log and log.is_trial,
        "reads_answer_column": "answer" in opened_run.source.columns,
        "has_response_column": opened_run.has_response_column,
        "has_log_extract_pattern": run.extract != configured_run.extract,
        "has_filters": bool(run.filters),
    }
