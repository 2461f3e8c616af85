"""The expected values come from a separate exact-fraction calculation on the public data."""

import json
import shutil

import pytest

import zoobench_duck
from tests import exports
from tests.conftest import approx_exact, compute_scores, query_column, replace_in_file, run_cli
from tests.made_up import read_rows
from tests.real_data import DATA_DIRECTORY


def test_bashthebug_scores(create_real_campaign):
    directory = create_real_campaign("bashthebug")
    result = zoobench_duck.compute(directory)
    assert compute_scores(result) == approx_exact((0.6426918975697692, 0.7157900122799836, 0.17009873834017314))
    assert (result["n_subjects"], result["n_votes"], result["n_tied_subjects"]) == (9772, 166_331, 299)
    assert sum(result["ledger"].values()) == 787_697
    assert query_column(directory, "select avg(score) from scored_votes") == approx_exact([0.6534981452645628])
    (model,) = json.loads(run_cli("compare", directory, "--json").stdout)["models"]
    assert (model["name"], model["score"]) == ("AMyGDA", approx_exact(5460 / 9772))
    variant_scores = query_column(directory, "select score from sensitivity where variant = 'excluded_as_wrong'")
    assert variant_scores == pytest.approx([0.561200, 0.666104], abs=1e-6)


def test_bashthebug_cohort_keeps_the_subject_results_of_its_pool(create_real_campaign):
    pool_directory = create_real_campaign("bashthebug")
    replace_in_file(
        pool_directory / "campaign.toml",
        "[[runs]]",
        '[selection]\nsize = 100\nmin_votes = 10\nstrata = "DRUG"\n[[runs]]',
    )
    run_cli("prepare", pool_directory, "--out", "frozen")
    pool_subjects = {subject["subject_id"]: subject for subject in zoobench_duck.compute(pool_directory)["subjects"]}
    frozen_subjects = zoobench_duck.load_baselines("frozen")["subjects"]
    assert len(frozen_subjects) == 100
    assert all(subject == pool_subjects[subject["subject_id"]] for subject in frozen_subjects)


def test_cueconflict_scores(create_real_campaign):
    directory = create_real_campaign("cueconflict")
    result = zoobench_duck.compute(directory)
    assert compute_scores(result) == approx_exact((0.775546875, 0.9148307291666666, 0.0625))
    average = result["baselines"]["average_volunteer"]
    assert (round(average["low"], 4), round(average["high"], 4), result["n_tied_subjects"]) == (0.7172, 0.833, 49)
    curve = query_column(directory, "select score from crowd_curve where k in (1, 2, 3, 5, 10) order by k")
    assert curve == pytest.approx([0.775546875, 0.775546875, 0.845208333, 0.886289683, 0.914830729], abs=1e-9)
    models = {model["name"]: model for model in json.loads(run_cli("compare", directory, "--json").stdout)["models"]}
    best_model, model_with_blanks = models["internvl_chat"], models["openai_vision"]
    assert (best_model["score"], round(best_model["low"], 6), round(best_model["high"], 6)) == (
        807 / 1280,
        0.603673,
        0.656484,
    )
    assert (len(models), model_with_blanks["score"], model_with_blanks["n_blank"]) == (19, 471 / 1280, 131)


def test_cueconflict_intervals(create_real_campaign):
    directory = create_real_campaign("cueconflict")
    plurality = zoobench_duck.compute(directory)["baselines"]["volunteer_plurality"]
    assert [plurality["low"], plurality["high"]] == pytest.approx([0.856223, 0.972144], abs=1e-6)
    assert query_column(directory, "select [j, x] from volunteer_variance") == [
        pytest.approx([0.000131091, 0.000631702], abs=1e-9)
    ]
    assert query_column(directory, "select avg(score) from weighted_pluralities") == approx_exact([0.9171875])
    bounds_sql = "select unnest([low, high]) from model_differences where run = 'internvl_chat'"
    assert query_column(directory, bounds_sql) == pytest.approx([-0.247099, -0.042605, -0.386632, -0.181205], abs=1e-6)
    (directory / "runs").unlink()
    (directory / "runs").mkdir()
    shutil.copy(DATA_DIRECTORY / "cueconflict/runs/internvl_chat.csv", directory / "runs")
    assert query_column(directory, bounds_sql) == pytest.approx([-0.204630, -0.085074, -0.344667, -0.223170], abs=1e-6)
    assert query_column(directory, "select n_subjects from subjects_needed order by difference") == [None, None, 314]
    assert query_column(directory, "select round(100 * floor, 1) from standings") == [7.9, 7.9]


@pytest.mark.parametrize("targets_toml", ["file", "gold_standard = true\n# file"])
def test_michigan_scores(create_real_campaign, targets_toml):
    directory = create_real_campaign("michigan")
    replace_in_file(directory / "campaign.toml", "'drop'\nfile", f"'drop'\n{targets_toml}")
    result = zoobench_duck.compute(directory)
    assert compute_scores(result) == approx_exact((20 / 21, 20 / 21, 109 / 441))
    assert (result["n_subjects"], result["n_votes"], result["ledger"]["gold_standard"]) == (21, 31, 37)


def test_wildcam_export_with_a_looping_task_and_legacy_choice_ids(create_real_campaign, create_campaign):
    export = DATA_DIRECTORY / "exports" / "wildcam.csv"
    rows = read_rows(export)
    choices_by_row = [exports.parse_survey_choices(row["annotations"], "T1") for row in rows]
    targets = {row["subject_ids"]: "Baboon" for row in rows}
    directory = create_campaign(
        export.read_bytes(),
        targets,
        votes_toml='task = "T1"',
        targets_toml='unvoted = "drop"',
        suffix_toml='[labels]\nBaboon = ["BBN"]',
    )
    ledger = zoobench_duck.compute(directory)["ledger"]
    assert ledger["several_choices"] == sum(len(choices) > 1 for choices in choices_by_row) > 0
    assert query_column(directory, "select sum(score) from scored_votes") == [
        sum(choices == ["BBN"] for choices in choices_by_row)
    ]


def test_cueconflict_intervals_under_leave_one_out(create_real_campaign):
    directory = create_real_campaign("cueconflict")
    replace_in_file(directory / "campaign.toml", "[votes]", 'method = "leave_one_out"\n[votes]')
    average = zoobench_duck.compute(directory)["baselines"]["average_volunteer"]
    assert [average[key] for key in ("score", "low", "high")] == pytest.approx([0.771189, 0.676327, 0.865205], abs=1e-6)
    difference_sql = "select unnest([difference, low, high]) from model_differences where run = 'internvl_chat'"
    assert query_column(directory, difference_sql) == pytest.approx([-0.136875, -0.305359, 0.032036], abs=1e-6)


@pytest.mark.parametrize(
    ("column", "expected_bounds"),
    [("PLATE", [0.630996, 0.654330, -0.100154, -0.067717]), ("SITEID", [0.564328, 0.720997, -0.224286, 0.056415])],
)
def test_bashthebug_intervals_with_clusters(create_real_campaign, column, expected_bounds):
    directory = create_real_campaign("bashthebug")
    replace_in_file(directory / "campaign.toml", 'target = "TRUTH', f'cluster = "{column}", target = "TRUTH')
    average = zoobench_duck.compute(directory)["baselines"]["average_volunteer"]
    difference = zoobench_duck.compare(directory)["models"][0]["versus"]["average_volunteer"]
    bounds = [average["low"], average["high"], difference["low"], difference["high"]]
    assert bounds == pytest.approx(expected_bounds, abs=1e-6)
