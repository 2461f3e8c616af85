"""Run one job for each campaign of a suite, and collect every failure."""

import os
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.settings import to_list
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import InputError, StaleResultError, convert_os_error
from zoobench_duck.options import Options
from zoobench_duck.session.table_cache import is_large_input
from zoobench_duck.storage.temporary import create_temporary_directory

MAX_WORKER_COUNT = 4


@dataclass(frozen=True)
class SuiteResults[T]:
    completed: list[tuple[Campaign, T]]
    failures: dict[str, InputError]

    def require_success(self) -> list[tuple[Campaign, T]]:
        """Return `completed`. If any campaign failed, raise one error that names each failure."""
        if not self.failures:
            return self.completed
        lines = [f"{len(self.failures)} of the suite's {len(self.failures) + len(self.completed)} campaigns failed."]
        lines += [f"{name}: {error}" for name, error in self.failures.items()]
        are_all_stale = all(isinstance(error, StaleResultError) for error in self.failures.values())
        raise (StaleResultError if are_all_stale else InputError)("\n".join(lines))


def run_for_each_campaign[T](suite: Suite, options: Options, job: Callable[[Campaign, Options], T]) -> SuiteResults[T]:
    """Small campaigns run concurrently. Large ones run in sequence, so that a shared file is parsed only once."""
    campaigns = suite.list_valid_campaigns()
    shared_tasks = _find_shared_tasks(campaigns)

    def run_job(name: str, options: Options) -> tuple[Campaign, T] | InputError:
        try:
            campaign = suite.load_campaign(name)
            return campaign, job(campaign, replace(options, shared_tasks=shared_tasks.get(campaign.directory, ())))
        except InputError as error:
            return error
        except OSError as error:
            return convert_os_error(error)

    is_sequential = options.threads or options.memory_limit or any(map(_has_large_votes, campaigns))
    worker_count = 1 if is_sequential else min(MAX_WORKER_COUNT, os.cpu_count() or 1)
    with create_temporary_directory() as directory:
        if worker_count == 1:
            results = [run_job(name, replace(options, temporary_cache_directory=directory)) for name in suite.members]
        else:
            with ThreadPoolExecutor(worker_count) as executor:  # at Ctrl-C, map cancels the jobs that have not begun
                results = list(executor.map(lambda name: run_job(name, replace(options, threads=1)), suite.members))
    results_by_name = dict(zip(suite.members, results, strict=True))
    failures = {name: result for name, result in results_by_name.items() if isinstance(result, InputError)}
    return SuiteResults([result for result in results if not isinstance(result, InputError)], failures)


def _find_shared_tasks(campaigns: list[Campaign]) -> dict[Path, tuple[str, ...]]:
    """Where campaigns read different tasks of one large export, return all those tasks for each one's directory."""
    campaigns_by_files = defaultdict(list)
    for campaign in filter(_has_large_votes, campaigns):
        campaigns_by_files[tuple(_resolve_vote_paths(campaign))].append(campaign)
    shared_tasks: dict[Path, tuple[str, ...]] = {}
    for group in campaigns_by_files.values():
        task_lists = {tuple(campaign.settings.votes.tasks) for campaign in group}
        if len(task_lists) > 1:
            shared_tasks |= {campaign.directory: tuple(sorted(set().union(*task_lists))) for campaign in group}
    return shared_tasks


def _has_large_votes(campaign: Campaign) -> bool:
    try:
        return is_large_input(_resolve_vote_paths(campaign))
    except InputError, OSError:  # its job will fail at once
        return False


def _resolve_vote_paths(campaign: Campaign) -> list[Path]:
    return [campaign.resolve_input(name).resolve() for name in to_list(campaign.settings.votes.file)]
