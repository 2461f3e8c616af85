"""Track the running activities. The command line shows the latest one as a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Activity:
    label: str
    get_fraction_complete: Callable[[], float]


_activities: list[Activity] = []


@contextmanager
def track_activity(label: str, get_fraction_complete: Callable[[], float]) -> Iterator[None]:
    activity = Activity(label, get_fraction_complete)
    _activities.append(activity)
    try:
        yield
    finally:
        _activities.remove(activity)


def get_latest_activity() -> Activity | None:
    latest = _activities[-1:]  # a copy, since other threads modify the list
    return latest[0] if latest else None
