"""The Python API, including `score` on in-memory data frames."""

import json
import os
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import zoobench_duck
from tests.conftest import compute_scores, replace_in_file, run_cli
from zoobench_duck import InputError, StaleResultError, result_types

VOTES = {
    "subject_id": [1, 1, 1, 2, 2, 2],
    "volunteer": ["a", "b", "c", "a", "b", None],
    "choice": ["A", "A", "B", "B", "X", None],
}
TARGETS = {"subject_id": [1, 2], "target": ["A", "B"]}


@pytest.mark.slow
def test_api_functions_match_cli_commands(gravityspy_directory):
    comparison = zoobench_duck.compare(gravityspy_directory)
    assert comparison == json.loads((gravityspy_directory / "comparison.json").read_text())
    assert comparison == json.loads(run_cli("compare", gravityspy_directory, "--json").stdout)
    for extension in ("html", "md"):
        api_path = zoobench_duck.report(gravityspy_directory, f"api.{extension}")
        cli_path = Path(f"cli.{extension}")
        run_cli("report", gravityspy_directory, "-o", cli_path)
        assert api_path.read_text(encoding="utf-8").strip() == cli_path.read_text(encoding="utf-8").strip()
    assert zoobench_duck.verify(gravityspy_directory) == zoobench_duck.load_baselines(gravityspy_directory)
    replace_in_file(gravityspy_directory / "runs/simulated-a.csv", ",Blip,", ",Helix,")
    with pytest.raises(StaleResultError, match=r"simulated-a\.csv changed"):
        zoobench_duck.verify(gravityspy_directory)


@pytest.mark.slow
def test_result_types_declare_exactly_the_result_keys(gravityspy_directory, create_suite):
    """`msgspec.convert` drops a key that the type does not declare, and raises if a required key is missing."""
    comparison = zoobench_duck.compare(gravityspy_directory, pair=("Simulated model A", "Simulated model B"))
    for result, result_type in (
        (zoobench_duck.compute(gravityspy_directory), result_types.Baselines),
        (comparison, result_types.Comparison),
        (zoobench_duck.verify(create_suite(gravityspy_directory)), result_types.Campaigns),
        (zoobench_duck.compare(create_suite(gravityspy_directory)), result_types.Leaderboard),
    ):
        assert msgspec.convert(result, result_type) == result


@pytest.fixture(params=["pandas", "polars", "pyarrow"])
def create_frame(request):
    library = pytest.importorskip(request.param)
    return library.table if request.param == "pyarrow" else library.DataFrame


@pytest.mark.slow
def test_score_on_frames_matches_compute_on_files_and_writes_nothing(create_frame, create_campaign, cache_directory):
    answers = create_frame({"subject_id": [2.0, 1.0], "answer": ["b", None]})
    frame_result = zoobench_duck.score(create_frame(VOTES), create_frame(TARGETS), {"m": answers}, exclude=["X"])
    assert list(Path().iterdir()) == []
    assert not cache_directory.exists()
    rows = [
        ["subject_id", "volunteer", "choice"],
        [1, "a", "A"],
        [1, "b", "A"],
        [1, "c", "B"],
        [2, "a", "B"],
        [2, "b", "X"],
        [2, None, None],
    ]
    directory = create_campaign(rows, {1: "A", 2: "B"}, votes_toml='exclude = "X"', runs={"m": {1: "", 2: "b"}})
    file_result = zoobench_duck.compute(directory)
    differing_keys = [key for key in file_result if frame_result[key] != file_result[key]]
    assert differing_keys == ["campaign", "fingerprint", "inputs"]
    assert frame_result["models"][0]["versus"] == zoobench_duck.compare(directory)["models"][0]["versus"]
    assert msgspec.convert(frame_result, result_types.Scores) == frame_result


@pytest.mark.slow
def test_score_reads_lists_as_label_sets_and_keyword_arguments_as_settings(create_frame):
    votes = create_frame({"image": ["p", "p", "q"], "choice": [["Fox", "Deer, red"], ["Fox"], ["Hare"]]})
    targets = create_frame(
        {"image": ["p", "q"], "target": [["Deer, red", "Fox"], ["Hare"]], "site": ["north", "south"]}
    )
    result = zoobench_duck.score(votes, targets, columns={"subject": "image", "subgroup": "site"}, scorer="overlap")
    assert [row["score"] for row in result["subgroup_scores"]] == [0.75, 0.75, 1, 1]
    assert "models" not in result
    result = zoobench_duck.score(create_frame(VOTES), method="leave_one_out", drop={"choice": ["X"]})
    assert compute_scores(result).average_volunteer == pytest.approx(1 / 3)


@pytest.mark.slow
def test_invalid_frames_and_settings_raise_input_error(create_frame):
    unvoted_targets = create_frame({"subject_id": [1, 9], "target": ["A", "B"]})
    incomplete_answers = create_frame({"subject_id": [1], "answer": ["A"]})
    for arguments, settings, expected_message in (
        ([unvoted_targets], {}, "^targets: subject 9 is left with no vote"),
        ([create_frame(TARGETS), incomplete_answers], {}, '^the run model: run "model": subject 2 has no answer'),
        ([create_frame(TARGETS)], {"columns": {"choise": "x"}}, 'Did you mean "choice"'),
        ([create_frame(TARGETS)], {"exlude": ["X"]}, "unknown field `exlude`"),
        (["targets.csv"], {}, "targets is a str"),
        ([], {}, "there are no targets"),
    ):
        with pytest.raises(InputError, match=expected_message):
            zoobench_duck.score(create_frame(VOTES), *arguments, **settings)
    with pytest.raises(InputError, match=r"use zoobench_duck\.score"):
        zoobench_duck.compute(create_frame(VOTES))


def test_max_crowd_out_of_range_is_rejected(create_campaign):
    with pytest.raises(InputError, match=r"^max_crowd must be an integer from 1 to 50, got 80\.$"):
        zoobench_duck.compare(create_campaign({1: ["A"]}, {1: "A"}), max_crowd=80)


def test_score_accepts_pandas_index_and_mixed_type_column():
    pandas = pytest.importorskip("pandas")
    votes = pandas.DataFrame({"subject_id": [1] * 5000, "user_name": range(5000), "choice": [3] * 4999 + ["unsure"]})
    targets = pandas.DataFrame({"subject_id": [1], "target": [3.0]}).set_index("subject_id")["target"]
    result = zoobench_duck.score(votes, targets)
    assert compute_scores(result).average_volunteer == 4999 / 5000
    assert result["n_volunteers"] == 5000


@pytest.mark.slow
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_score_does_not_require_pyarrow(library):
    pytest.importorskip(library)
    script = (
        "import sys\n"
        "sys.modules['pyarrow'] = None\n"
        f"import zoobench_duck, {library}\n"
        f"zoobench_duck.score({library}.DataFrame({VOTES}), {library}.DataFrame({TARGETS}))"
    )
    assert subprocess.run([sys.executable, "-c", script], env=os.environ).returncode == 0


@pytest.mark.slow
def test_connection_can_query_frames_in_caller_scope(create_frame, gravityspy_directory):
    local_frame = create_frame({"k": [1, 2]})  # noqa: F841
    assert zoobench_duck.connect(gravityspy_directory).sql("from local_frame join crowd_curve using (k)").shape == (
        2,
        2,
    )
