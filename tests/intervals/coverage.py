"""Simulate the coverage probability of the product's SQL intervals: `python -m tests.intervals.coverage`."""

import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.intervals.crowds import CROWDS, NULL_MODEL_COUNT, compute_true_scores, generate_trial
from zoobench_duck import installed
from zoobench_duck.config.methods import METHODS
from zoobench_duck.options import Options
from zoobench_duck.runner.catalog import SqlCatalog, read_sql_files
from zoobench_duck.runner.runner import Runner

TRIAL_COUNT = 800
MAX_FAMILYWISE_ERROR = 0.05 + 2 * np.sqrt(0.05 * 0.95 / TRIAL_COUNT)
"""5%, and two standard errors of the simulation."""
# These stubs read each trial's rows from variables instead of files. All later steps are the product's SQL.
SQL_STUBS = {
    "method/1_screening.sql": """
        select *, null::bigint as vote_id, false as is_anonymous, 'retained'::outcome as outcome
        from (select unnest(from_json(getvariable('screening'),
            '[{"subject_no": "integer", "volunteer": "integer", "choice_no": "integer"}]'), max_depth := 2))""",
    "staging/subject_numbers.sql": "select distinct subject_no, subject_no::varchar as subject_id from screening",
    "staging/choice_numbers.sql": "select range::integer as choice_no, range::varchar as choice from range(20)",
    "staging/clusters.sql": """
        select unnest(from_json(getvariable('clusters'),
            '[{"subject_id": "varchar", "cluster": "integer"}]'), max_depth := 2)""",
    "staging/runs/answers.sql": """
        select run, 'recognised' as status, unnest(range(len(answers)))::varchar as subject_id,
            unnest(string_split(answers, '')) as answer
        from (select unnest(from_json(getvariable('answers'),
            '[{"run": "varchar", "answers": "varchar"}]'), max_depth := 2))""",
    "staging/listed_subjects.sql": "select subject_id, '1' as target, [] as images from subject_numbers",
    "method/class_pair_scores.sql": """
        select choice as given, choice as expected, score(choice, choice) as score from choice_numbers""",
}
CATALOG_SETTINGS = {"shape": "one", "layout": "table", "targets_from": "listed", "scorer": "exact", "command": ""}


class SimulationRates(NamedTuple):
    """Proportions of trials. Each field has a value for each of the crowd's human baselines."""

    baseline_coverage: np.ndarray
    difference_coverage: np.ndarray
    familywise_error: np.ndarray

    @property
    def min_coverage(self):
        return min(*self.baseline_coverage, *self.difference_coverage)


@contextmanager
def open_runner(method_name, replaced_files=None):
    """Yield a runner of the product's SQL, with SQL_STUBS and `replaced_files` in place of its own files."""
    method = METHODS[method_name]
    texts = read_sql_files(installed.SQL_DIRECTORY) | SQL_STUBS | (replaced_files or {})
    catalog = SqlCatalog(texts, CATALOG_SETTINGS | {"reference": method_name})
    context = {"has_targets": method.has_targets, "takes_sets": False}
    with tempfile.TemporaryDirectory() as directory:
        runner = Runner(catalog, context, Options(threads=1), Path(directory), lambda table: "")
        with closing(runner.database):
            runner.bind_json("parameters", context | {"has_independent_targets": method.has_independent_targets})
            yield runner


def compute_baseline_intervals(runner, votes, clusters=()):
    """Return the human baselines' rows of baseline_intervals."""
    runner.bind_json("screening", votes)
    runner.bind_json("clusters", clusters)
    runner.build_tables("baseline_intervals", with_checks=False)
    return [row for row in runner.fetch_table("baseline_intervals") if row["low"] is not None]


def compute_model_differences(runner, models, run_count):
    """Return the intervals and verdicts of `models`, with the Bonferroni correction for `run_count` runs."""
    runner.bind_json("answers", models)
    runner.bind_json("n_runs", run_count)
    runner.build_tables("baseline_differences", with_checks=False)
    return runner.database.fetch_rows(
        "select run, versus, low, high, decide_verdict(low, high) as verdict from baseline_differences order by all"
    )


def check_coverage(intervals, true_values):
    """Return, for each of `intervals`, whether it contains its true value."""
    return [
        interval["low"] <= true_value <= interval["high"]
        for interval, true_value in zip(intervals, true_values, strict=True)
    ]


def simulate_trials(crowd, trial_count, seed=1, names_clusters=True):
    """Return how often the intervals cover each baseline, and the better model's difference from it.

    `familywise_error` is how often any of a baseline's null models gets a verdict against it.
    """
    rng = np.random.default_rng(seed)
    true_model_score, *true_scores = compute_true_scores(crowd)
    true_differences = true_model_score - np.array(true_scores)
    baseline_coverage, difference_coverage, familywise_errors = [], [], []
    with open_runner(crowd.method) as runner:
        for _ in range(trial_count):
            trial = generate_trial(rng, crowd)
            baselines = compute_baseline_intervals(runner, trial.votes, trial.clusters if names_clusters else [])
            baseline_coverage.append(check_coverage(baselines, true_scores))
            differences = compute_model_differences(runner, [trial.better_model], run_count=1)
            difference_coverage.append(check_coverage(differences, true_differences))
            # Each baseline's null models are one family of comparisons, and count only against that baseline.
            false_positive_baselines = {
                row["versus"]
                for row in compute_model_differences(runner, trial.null_models, NULL_MODEL_COUNT)
                if row["verdict"] != "cannot_tell" and row["run"].startswith(row["versus"])
            }
            familywise_errors.append([baseline in false_positive_baselines for baseline in crowd.baselines])
    return SimulationRates(
        baseline_coverage=np.mean(baseline_coverage, axis=0),
        difference_coverage=np.mean(difference_coverage, axis=0),
        familywise_error=np.mean(familywise_errors, axis=0),
    )


def print_rates(name, rates):
    print(f"{name:<34}", *(f"{', '.join(f'{100 * rate:.1f}' for rate in field):>13}%" for field in rates), flush=True)


if __name__ == "__main__":
    print(f"Synthetic crowds, {TRIAL_COUNT:,} trials each. For the average volunteer and then the plurality:")
    print("the baseline is covered; a model minus it is covered; any of 20 equal models gets a verdict.")
    exit_code = 0
    for name, crowd in CROWDS.items():
        rates = simulate_trials(crowd, TRIAL_COUNT)
        print_rates(name, rates)
        if max(rates.familywise_error) > MAX_FAMILYWISE_ERROR:
            exit_code = 1
    print_rates(
        "8 uneven clusters, not named", simulate_trials(CROWDS["8 uneven clusters"], TRIAL_COUNT, names_clusters=False)
    )
    raise SystemExit(exit_code)
