"""Compare J with the larger of J and X on real votes: `python -m tests.intervals.panel_coverage`.

Each real panel stands for a population. A trial draws as many volunteers as the panel has, and as many subjects,
both with replacement. The true plurality is the mean over the trials.
"""

import numpy as np

from tests.intervals.coverage import TRIAL_COUNT, compute_baseline_intervals, open_runner
from tests.made_up import read_rows
from tests.real_data import DATA_DIRECTORY
from zoobench_duck import installed

PANELS = ["cueconflict", "shapes/edge", "shapes/silhouette", "shapes/sketch"]
VARIANCES_FILE = "intervals/7_baseline_variances.view.sql"


def read_panel(name):
    """Return a matrix of choices by subject and volunteer, numbered so that each subject's target is 1."""
    targets = {row["subject_id"]: row["target"] for row in read_rows(DATA_DIRECTORY / name / "targets.csv")}
    votes = read_rows(DATA_DIRECTORY / name / "votes.csv")
    labels = sorted({row["choice"] for row in votes})
    choices = {subject: [] for subject in targets}
    for row in sorted(votes, key=lambda row: row["volunteer"]):
        is_correct = row["choice"] == targets[row["subject_id"]]
        choices[row["subject_id"]].append(1 if is_correct else 2 + labels.index(row["choice"]))
    return np.array(list(choices.values()))


def measure_plurality_coverage(choices, variances_sql):
    rng = np.random.default_rng(1)
    intervals = []
    with open_runner("direct_target", {VARIANCES_FILE: variances_sql}) as runner:
        for _ in range(TRIAL_COUNT):
            resampled = choices[np.ix_(*(rng.integers(size, size=size) for size in choices.shape))]
            votes = [
                {"subject_no": subject, "volunteer": volunteer, "choice_no": int(choice)}
                for (subject, volunteer), choice in np.ndenumerate(resampled)
            ]
            intervals.append(compute_baseline_intervals(runner, votes)[1])
    true_score = np.mean([interval["score"] for interval in intervals])
    return np.mean([interval["low"] <= true_score <= interval["high"] for interval in intervals])


if __name__ == "__main__":
    variances_sql = (installed.SQL_DIRECTORY / VARIANCES_FILE).read_text(encoding="utf-8")
    floorless_sql = variances_sql.replace("pow(busiest_share / 6, 2)", "0")
    variants = [floorless_sql.replace("greatest(j, x)", "j"), floorless_sql, variances_sql]
    print("Coverage of the plurality: with J alone; with the larger of J and X; with that and the floor.")
    for name in PANELS:
        choices = read_panel(name)
        print(f"{name:<20}", *(f"{measure_plurality_coverage(choices, sql):7.1%}" for sql in variants), flush=True)
