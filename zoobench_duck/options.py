"""Execution options. None of them changes a baseline."""

from dataclasses import dataclass
from pathlib import Path

from zoobench_duck.errors import InputError

MAX_CROWD_SIZE = 50


@dataclass(frozen=True)
class Options:
    threads: int | None = None
    memory_limit: str | None = None
    max_crowd: int = 25
    """The maximum crowd size k of the crowd curve."""
    shows_progress: bool = False
    uses_cache: bool = True
    checks_privacy: bool = True
    """Whether to reject settings that would publish a login. `verify` and `score` publish nothing."""
    temporary_cache_directory: Path | None = None
    """A temporary cache directory, through which a suite's campaigns parse a shared file once."""
    shared_tasks: tuple[str, ...] = ()
    """The tasks that a suite's campaigns read from this campaign's export, if they use different tasks."""

    def __post_init__(self) -> None:
        if not isinstance(self.max_crowd, int) or not 1 <= self.max_crowd <= MAX_CROWD_SIZE:
            raise InputError(f"max_crowd must be an integer from 1 to {MAX_CROWD_SIZE}, got {self.max_crowd!r}.")
