"""Human and chance baselines for Zooniverse benchmarks. The method is in sql/."""

__version__ = "0.1.0"

from zoobench_duck.api import compare, compute, connect, load_baselines, report, score, verify
from zoobench_duck.errors import InputError, StaleResultError

__all__ = [
    "InputError",
    "StaleResultError",
    "compare",
    "compute",
    "connect",
    "load_baselines",
    "report",
    "score",
    "verify",
]
