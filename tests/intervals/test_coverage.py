"""A short version of the coverage simulation, and the terms whose removal it must detect."""

import pytest

from tests.intervals.coverage import simulate_trials
from tests.intervals.crowds import CROWDS, create_panel

pytestmark = pytest.mark.slow
SHORT_CROWDS = {name: CROWDS[name] for name in ("equally active", "one volunteer", "8 uneven clusters")} | {
    "panel of eight": create_panel(8, subject_count=300, mu=1.0),
    "agreement, panel of four": create_panel(4, subject_count=600, method="leave_one_out"),
}
VARIANCES_FILE = "intervals/7_baseline_variances.view.sql"
DIFFERENCES_FILE = "comparison/baseline_differences.sql"


def has_nominal_coverage(crowd_name):
    """Check coverage over 40 trials, because the full simulation takes over an hour.

    With 95% coverage, about one seed in 200 fails one of these thresholds.
    """
    rates = simulate_trials(SHORT_CROWDS[crowd_name], trial_count=40)
    return rates.min_coverage >= 0.82 and max(rates.familywise_error) <= 0.18


@pytest.mark.parametrize("crowd_name", SHORT_CROWDS)
def test_intervals_have_nominal_coverage(crowd_name):
    assert has_nominal_coverage(crowd_name)


@pytest.mark.parametrize(
    ("crowd_name", "sql_file", "original_sql", "mutated_sql"),
    [
        ("panel of eight", VARIANCES_FILE, "parameters.is_fixed_panel", "estimates.baseline = 'average_volunteer'"),
        ("panel of eight", VARIANCES_FILE, "parameters.is_fixed_panel", "estimates.baseline = 'volunteer_plurality'"),
        ("agreement, panel of four", VARIANCES_FILE, "parameters.is_fixed_panel", "not parameters.has_targets"),
        ("one volunteer", VARIANCES_FILE, "pow(busiest_share / 6, 2)", "0"),
        ("8 uneven clusters", "intervals/9_baseline_intervals.sql", "clusters.cluster,", "null as cluster,"),
        ("8 uneven clusters", DIFFERENCES_FILE, "clusters.cluster,", "null as cluster,"),
        ("equally active", DIFFERENCES_FILE, " / getvariable('n_runs')::integer", ""),
    ],
    ids=[
        "average's variance",
        "plurality's variance",
        "variance under leave_one_out",
        "floor",
        "clusters of baselines",
        "clusters of differences",
        "Bonferroni correction",
    ],
)
def test_a_removed_term_is_detected(patch_sql, crowd_name, sql_file, original_sql, mutated_sql):
    patch_sql(sql_file, old=original_sql, new=mutated_sql)
    assert not has_nominal_coverage(crowd_name)
