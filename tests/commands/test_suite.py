"""Commands on a suite of campaigns, and the LaTeX, Markdown and CSV tables of `compare`."""

import csv
import hashlib
import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import zoobench_duck
from tests.conftest import compute_scores, query_rows, replace_in_file, run_cli, run_cli_expecting_error
from tests.exports import build_question, build_row
from tests.images import create_image
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.config.suite import load_campaign_or_suite
from zoobench_duck.extract.leaderboard import build_leaderboard
from zoobench_duck.output import page_images
from zoobench_duck.session import loading, table_cache

VOTES = {1: "AAB", 2: "BBB"}
TARGETS = {1: "A", 2: "B"}


def compute_leaderboard(directory):
    run_cli("compute", directory)
    return json.loads(run_cli("compare", directory, "--json").stdout)


def test_shapes_suite_matches_reference_values(create_real_campaign):
    directory = create_real_campaign("shapes")
    leaderboard = compute_leaderboard(directory)
    baseline_scores = [
        campaign["baselines"][baseline]["score"]
        for campaign in leaderboard["campaigns"]
        for baseline in leaderboard["baselines"]
    ]
    assert baseline_scores == pytest.approx([0.87125, 0.968229167, 0.753125, 0.834895833, 0.91625, 0.96375], abs=1e-6)
    for suite_toml, expected_low, expected_high, expected_verdict in (
        ("", -0.205710, 0.016862, "cannot_tell"),
        ("independent = true", -0.154697, -0.034151, "worse"),
    ):
        replace_in_file(directory / "suite.toml", "title", f"{suite_toml}\ntitle")
        models = compute_leaderboard(directory)["models"]
        (model,) = [model for model in models if model["name"] == "swag_regnety_16gf_in1k"]
        versus = model["versus"]["average_volunteer"]
        assert model["score"] == pytest.approx(0.75125, abs=1e-6)
        assert versus["difference"] == pytest.approx(-0.095625, abs=1e-6)
        assert versus["low"] == pytest.approx(expected_low, abs=1e-6)
        assert versus["high"] == pytest.approx(expected_high, abs=1e-6)
        assert versus["verdict"] == expected_verdict
        if not suite_toml:
            (model,) = [model for model in models if model["name"] == "swag_regnety_128gf_in1k"]
            assert model["versus"]["volunteer_plurality"] == pytest.approx(
                {"difference": -0.106875, "low": -0.220625, "high": 0.009358, "verdict": "cannot_tell"}, abs=1e-6
            )


@pytest.mark.slow
@pytest.mark.parametrize(("suite_toml", "expected_half_width"), [("", 0.0814), ("independent = true", 0.0466)])
def test_suite_interval_matches_worked_example(create_campaign, create_suite, suite_toml, expected_half_width):
    directory = create_campaign(VOTES, TARGETS, runs={"m": TARGETS})
    run_cli("compute", directory)
    estimates_by_campaign = {
        "0": {"difference": 0.04, "standard_error": 0.05, "degrees_of_freedom": 90},
        "1": {"difference": -0.1, "standard_error": 0.03, "degrees_of_freedom": 13},
        "2": {"difference": -0.03, "standard_error": 0.04, "degrees_of_freedom": 60},
    }
    comparisons = []
    for campaign_name, estimate in estimates_by_campaign.items():
        comparison = zoobench_duck.compare(directory) | {"campaign": campaign_name, "n_subjects": 98}
        comparison["models"][0]["versus"]["average_volunteer"] |= estimate
        comparisons.append((load_campaign(directory), comparison))
    suite = load_campaign_or_suite(create_suite(directory, suffix_toml=suite_toml))
    (model,) = build_leaderboard(suite, comparisons)["models"]
    versus = model["versus"]["average_volunteer"]
    assert versus["low"] == pytest.approx(-0.0294 - expected_half_width, abs=5e-5)
    assert versus["high"] == pytest.approx(-0.0294 + expected_half_width, abs=5e-5)


@pytest.mark.slow
@pytest.mark.parametrize("suite_toml", ["", "independent = true"])
def test_a_suite_of_one_campaign_has_that_campaigns_intervals(create_campaign, create_suite, suite_toml):
    targets = {subject: "AB"[subject % 2] for subject in range(20)}
    votes = {subject: target * 3 for subject, target in targets.items()}
    runs = {"fair": targets | dict.fromkeys(range(0, 12, 2), "B"), "poor": dict.fromkeys(targets, "A") | {0: "B"}}
    leaderboard = compute_leaderboard(create_suite(create_campaign(votes, targets, runs=runs), suffix_toml=suite_toml))
    assert len(leaderboard["models"]) == 2
    for suite_model, model in zip(leaderboard["models"], leaderboard["campaigns"][0]["models"], strict=True):
        for baseline, difference in suite_model["versus"].items():
            assert difference == pytest.approx({key: model["versus"][baseline][key] for key in difference}, abs=1e-12)


@pytest.mark.slow
def test_model_missing_a_campaign_has_no_score_and_similar_names_are_reported(create_campaign, create_suite):
    first_campaign = create_campaign(
        VOTES, TARGETS, runs={"both": TARGETS, "Some-Model 4": TARGETS, "llama-11b": TARGETS}
    )
    answers = {1: "B", 2: "B"}
    second_campaign = create_campaign(
        VOTES, TARGETS, runs={"both": answers, "some_model_4": answers, "llama-90b": answers}
    )
    directory = create_suite(first_campaign, second_campaign)
    leaderboard = compute_leaderboard(directory)
    complete_model, *incomplete_models = leaderboard["models"]
    assert [complete_model[key] for key in ("name", "n_campaigns", "score")] == ["both", 2, 0.75]
    assert len(incomplete_models) == 4
    for model in incomplete_models:
        assert (model["n_campaigns"], model["score"], model["versus"]) == (1, None, None)
    assert leaderboard["similar_names"] == [["Some-Model 4", "some_model_4"]]
    stdout = run_cli("compare", directory).stdout
    assert "count as two models" in stdout
    assert re.search(r"llama-11b +100.0% +has 1 of 2 campaigns", stdout)
    assert zoobench_duck.compare(directory) == leaderboard


@pytest.mark.slow
def test_copied_campaign_uses_its_directory_name_and_differing_settings_are_reported(create_campaign, create_suite):
    runs_toml = '[[runs]]\nfile = "runs/m.csv"\nsettings = { tutorial = true, effort = "high" }'
    first_campaign = create_campaign(VOTES, TARGETS, suffix_toml=runs_toml, runs={"m": TARGETS})
    run_cli("compute", first_campaign)
    second_campaign = shutil.copytree(first_campaign, first_campaign.with_name("second"))
    replace_in_file(second_campaign / "campaign.toml", ', effort = "high"', "")
    directory = create_suite(first_campaign, second_campaign)
    assert "score_campaign0,score_second," in run_cli("compare", directory, "--format", "csv").stdout
    assert "its effort differs between campaigns" in run_cli("compare", directory).stdout


@pytest.mark.slow
def test_local_models_with_same_path_suffix_stay_distinct(create_campaign, create_suite):
    directories = []
    for checkpoint in ("small", "small", "large"):
        directory = create_campaign({1: "A"}, {1: "A"})
        evaluation = {"created": "2026-10-01T10:00:00Z", "model": f"hf//models/{checkpoint}/final"}
        log = {"status": "success", "eval": evaluation, "samples": [{"id": 1, "output": {"completion": "A"}}]}
        (directory / "runs").mkdir()
        (directory / "runs/2026-10-01T10-00-00_task.json").write_text(json.dumps(log))
        directories.append(directory)
    leaderboard = compute_leaderboard(create_suite(*directories))
    assert sorted(model["n_campaigns"] for model in leaderboard["models"]) == [1, 2]


@pytest.mark.slow
def test_every_failure_is_reported_and_valid_campaigns_are_computed(create_campaign, create_suite, tmp_path):
    valid_campaign = create_campaign(VOTES, TARGETS)
    unvoted_campaign = create_campaign(VOTES, TARGETS | {3: "A"})
    misconfigured_campaign = create_campaign(VOTES, TARGETS, prefix_toml="titel = 1")
    directory = create_suite(unvoted_campaign, valid_campaign, misconfigured_campaign, tmp_path / "absent")
    for arguments in (
        ["compute", directory],
        ["verify", directory],
        ["compare", directory],
        ["report", directory, "-o", "site"],
        ["query", directory, "from baselines"],
    ):
        line_prefixes = re.findall(r"^(\w+): ", run_cli(*arguments, expected_exit_code=1).stderr, re.M)
        assert line_prefixes == ["Error", unvoted_campaign.name, misconfigured_campaign.name, "absent"]
    assert (valid_campaign / "baselines.json").exists()
    assert not Path("site").exists()


@pytest.mark.slow
def test_verify_detects_changed_run_leaderboard_or_suite_settings(create_campaign, create_suite):
    first_campaign = create_campaign(VOTES, TARGETS, runs={"m": {1: "B", 2: "B"}})
    second_campaign = create_campaign(VOTES, TARGETS, runs={"m": {1: "B", 2: "B"}})
    directory = create_suite(first_campaign, second_campaign)
    compute_leaderboard(directory)
    assert f"Verified: {directory / 'comparison.json'}" in run_cli("verify", directory).stdout
    assert len(zoobench_duck.verify(directory)["campaigns"]) == 2
    for path, old_text, new_text, expected_message in (
        (second_campaign / "runs/m.csv", "1,B", "1,A", "the run runs/m.csv changed"),
        (directory / "comparison.json", '"cannot_tell"', '"better"', "verdict is"),
        (directory / "suite.toml", "title", "independent = true\ntitle", "independent is false but should be true"),
        (directory / "suite.toml", f', "../{second_campaign.name}"', "", "does not match its campaigns' results"),
    ):
        original_content = path.read_bytes()
        replace_in_file(path, old_text, new_text)
        assert expected_message in run_cli("verify", directory, expected_exit_code=1).stderr
        path.write_bytes(original_content)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prefix_toml", "expected_message"),
    [('method = "leave_one_out"', "uses the method leave_one_out"), ("synthetic = true", "is synthetic")],
)
def test_mixing_methods_or_real_and_synthetic_data_is_rejected(
    create_campaign, create_suite, prefix_toml, expected_message
):
    directory = create_suite(
        create_campaign(VOTES, TARGETS, runs={"m": TARGETS}),
        create_campaign(VOTES, TARGETS, prefix_toml=prefix_toml, runs={"m": TARGETS}),
    )
    run_cli("compute", directory)
    assert expected_message in run_cli_expecting_error("compare", directory)
    assert expected_message in run_cli_expecting_error("report", directory, "-o", "site")


@pytest.mark.slow
def test_query_and_out_option_apply_to_every_campaign(create_campaign, create_suite):
    directory = create_suite(create_campaign(VOTES, TARGETS), create_campaign({1: "A"}, {1: "A"}))
    assert query_rows(directory, "select n_votes from summary") == [
        {"campaign": "campaign0", "n_votes": 6},
        {"campaign": "campaign1", "n_votes": 1},
    ]
    run_cli("compute", directory, "--out", "results")
    assert sorted(str(path) for path in Path().glob("**/baselines.json")) == [
        "results/campaign0/baselines.json",
        "results/campaign1/baselines.json",
    ]
    assert "is a suite" in run_cli_expecting_error("sql", directory)


@pytest.mark.slow
@pytest.mark.parametrize("task", ["T1", "T2"])
@pytest.mark.parametrize("command", ["compute", "verify"])
def test_shared_export_is_read_once(create_campaign, create_suite, monkeypatch, cache_directory, command, task):
    monkeypatch.setattr(table_cache, "MIN_CACHED_BYTES", 0)
    free_text = build_question("I am login-0. " * 50, "T3")  # long enough that the reader prunes the cells
    rows = [
        build_row(1, "A", build_question("B", "T2"), free_text),
        build_row(2, "B", build_question("A", "T2"), free_text),
        build_row(2, "B"),
        build_row(2, "A", build_question("B", "T2")),
    ]
    first_campaign = create_campaign(rows, {1: "A"})
    second_campaign = shutil.copytree(first_campaign, first_campaign.with_name("second"))
    replace_in_file(second_campaign / "campaign.toml", '"votes.csv"', f'"../{first_campaign.name}/votes.csv"')
    replace_in_file(second_campaign / "campaign.toml", '"T1"', f'"{task}"')
    replace_in_file(second_campaign / "targets.csv", "1,A", "2,B")
    assert compute_scores(first_campaign).average_volunteer == 1
    assert compute_scores(second_campaign).average_volunteer == (2 / 3 if task == "T1" else 1 / 2)
    result_paths = [first_campaign / "baselines.json", second_campaign / "baselines.json"]
    standalone_results = [path.read_bytes() for path in result_paths]
    shutil.rmtree(cache_directory)
    loaded_tables = []
    original_load_rows = loading.load_rows

    def record_load_rows(runner, table, *arguments):
        loaded_tables.append(table)
        return original_load_rows(runner, table, *arguments)

    monkeypatch.setattr(loading, "load_rows", record_load_rows)
    run_cli(command, create_suite(first_campaign, second_campaign))
    assert loaded_tables.count("raw_vote_lines") == 1
    assert cache_directory.exists() == (command == "compute")
    assert [path.read_bytes() for path in result_paths] == standalone_results
    assert not any(b"login-" in entry.read_bytes() for entry in cache_directory.glob("*"))


@pytest.mark.slow
def test_site_deletes_removed_campaigns_and_images_but_no_other_files(create_campaign, create_suite, monkeypatch):
    monkeypatch.setattr(page_images, "MAX_EMBEDDED_BYTES", 0)
    targets = [["subject_id", "target", "image"], [1, "A", "a.png"], [2, "B", "b.png"]]
    campaigns = [create_campaign(VOTES, targets) for _ in range(3)]
    first_campaign, second_campaign, third_campaign = campaigns
    for directory in campaigns:
        for file_name in ("a.png", "b.png"):
            (directory / file_name).write_bytes(create_image(file_name))
    run_cli("compute", create_suite(*campaigns))
    run_cli("report", create_suite(*campaigns), "-o", "site")
    run_cli("report", second_campaign, "-o", "site/alone/index.html")
    shutil.rmtree("site/alone/index-images")
    Path("site", third_campaign.name, "page-images/mine.png").write_text("mine")
    (first_campaign / "b.png").unlink()
    run_cli("report", create_suite(first_campaign), "-o", "site")
    assert not Path("site", second_campaign.name).exists()
    image_hash = hashlib.sha256(create_image("a.png")).hexdigest()[:32]
    assert sorted(path.relative_to("site").as_posix() for path in Path("site").rglob("*.*")) == [
        "alone/index.html",
        f"{first_campaign.name}/index.html",
        f"{first_campaign.name}/page-images/{image_hash}.png",
        f"{third_campaign.name}/page-images/mine.png",
        "index.html",
        "zoobench-manifest.json",
    ]


@pytest.mark.slow
def test_bundled_suite_is_compared_and_listed(create_campaign):
    create_campaign(VOTES, TARGETS).rename("mine")
    assert "SYNTHETIC" in run_cli("compare", "flagship").stdout
    assert Path("zoobench-results/flagship/comparison.json").exists()
    entries = json.loads(run_cli("list", "--json").stdout)
    names = [entry["name"] for entry in entries]
    assert names == ["mine", "bashthebug", "flagship", "gravityspy", "infection-inspection"]
    flagship = entries[names.index("flagship")]
    assert (flagship["kind"], flagship["data"], flagship["result"]) == ("suite", "synthetic", "current")


MODEL_NAMES = ["a_b & c 100%", r"[x] \input{y} #1 $2 ~^ <|> --", "=*é*"]


@pytest.fixture(params=["campaign", "suite"])
def special_character_directory(request, create_campaign, create_suite):
    """Return a computed campaign or suite whose title, directory name and model names need escaping."""
    runs_toml = "".join(f"[[runs]]\nname = '{name}'\nfile = 'runs/m.csv'\n" for name in MODEL_NAMES)
    directory = create_campaign(
        VOTES, TARGETS, prefix_toml="title = 'R&D_1'\nsynthetic = true", suffix_toml=runs_toml, runs={"m": TARGETS}
    )
    directory = directory.rename(directory.with_name("a_b&c%"))
    if request.param == "suite":
        directory = create_suite(directory)
    run_cli("compute", directory)
    return directory


@pytest.mark.slow
def test_latex_table_compiles(special_character_directory):
    if not shutil.which("pdflatex") or not shutil.which("pdftotext"):
        pytest.skip("pdflatex or pdftotext is not installed")
    run_cli("compare", special_character_directory, "-o", "table.tex")
    for preamble in ("", r"\usepackage{graphicx}"):
        Path("paper.tex").write_text(
            rf"\documentclass{{article}}{preamble}\begin{{document}}\input{{table}}\end{{document}}"
        )
        process = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper"], capture_output=True)
        assert process.returncode == 0, Path("paper.log").read_text(errors="replace")
    assert "Overfull" not in Path("paper.log").read_text(errors="replace")
    pdf_text = subprocess.run(["pdftotext", "-layout", "paper.pdf", "-"], capture_output=True, text=True).stdout
    for expected_text in ("& c 100%", r"[x] \input{y} #1 $2", "SYNTHETIC", "83.3%"):
        assert expected_text in pdf_text


@pytest.mark.slow
def test_markdown_and_csv_escape_model_names(special_character_directory):
    for file_name in ("table.md", "table.csv"):
        run_cli("compare", special_character_directory, "-o", file_name)
    tokens = MarkdownIt().enable("table").parse(Path("table.md").read_text(encoding="utf-8"))
    cell_texts = {child.content for token in tokens for child in token.children or () if child.type == "text"}
    assert set(MODEL_NAMES) < cell_texts
    records = list(csv.DictReader(io.StringIO(Path("table.csv").read_text(encoding="utf-8"))))
    assert {record["name"]: float(record["score"]) for record in records if record["kind"] == "model"} == {
        "a_b & c 100%": 1,
        r"[x] \input{y} #1 $2 ~^ <|> --": 1,
        "'=*é*": 1,
    }
    assert {record["data"] for record in records} == {"synthetic"}
