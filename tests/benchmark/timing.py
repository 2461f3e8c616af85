"""Time programs as whole processes, in interleaved rounds, and print a comparison."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

# Linux includes a parent's memory in its child's peak RSS, so a small launcher process starts each program.
LAUNCHER_SCRIPT = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


@dataclass
class BenchmarkCase:
    """Each of `steps` is a command, which is timed, or a setup function, which is not."""

    name: str
    steps: list[list | Callable]


class Measurement(NamedTuple):
    seconds: float
    peak_megabytes: float
    last_stdout: str


def measure_case(case):
    """Run the steps of `case`. Return their total time, their peak memory and the last command's stdout."""
    seconds, peak_megabytes, last_stdout = 0, 0, ""
    for step in case.steps:
        if callable(step):
            step()
            continue
        command = [sys.executable, "-S", "-c", LAUNCHER_SCRIPT, *map(str, step)]
        process = subprocess.run(command, capture_output=True, text=True)
        assert process.returncode == 0, (case.name, process.stderr)
        step_seconds, step_kilobytes = map(float, process.stderr.split()[-2:])
        seconds += step_seconds
        peak_megabytes = max(peak_megabytes, step_kilobytes / 1000)
        last_stdout = process.stdout
    return Measurement(seconds, peak_megabytes, last_stdout)


def run_benchmark(title, cases, repeat_count):
    """Print each case's median time, its ratio to the first case's, and its peak memory.

    Return each case's last stdout by its name.
    """
    rounds = [[measure_case(case) for case in cases] for _ in range(repeat_count)]
    measurements_by_case = list(zip(*rounds, strict=True))
    medians = [
        statistics.median(measurement.seconds for measurement in measurements) for measurements in measurements_by_case
    ]
    print(f"\n{title} (synthetic unless named as real)")
    for case, median, measurements in zip(cases, medians, measurements_by_case, strict=True):
        peak_megabytes = max(measurement.peak_megabytes for measurement in measurements)
        print(f"  {case.name:<34}{median:7.2f} s{median / medians[0]:8.2f} x{peak_megabytes:8.0f} MB", flush=True)
    return {case.name: measurement.last_stdout for case, measurement in zip(cases, rounds[-1], strict=True)}
