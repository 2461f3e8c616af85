"""Notices are stored with the results, and every output states them."""

import html
import json
import random
from pathlib import Path

import pytest

import zoobench_duck
from tests.conftest import approx_exact, query_column, replace_in_file, run_cli, run_cli_expecting_error
from tests.exports import build_row

pytestmark = pytest.mark.slow


def normalize_text(text):
    return " ".join(html.unescape(text).replace("\\", "").split())


def capture_outputs(directory, suite):
    """Return the text of each output of a campaign and of its suite, by the kind of reader."""
    terminal = [run_cli(command, path).stdout for command in ("compute", "compare") for path in (directory, suite)]
    published = [
        run_cli("compare", path, "--format", name).stdout
        for path in (directory, suite)
        for name in ("md", "tex", "csv")
    ]
    published += [run_cli("report", directory, "--format", name).stdout for name in ("md", "html")]
    run_cli("report", suite, "-o", "site")
    published.append(Path("site/index.html").read_text(encoding="utf-8"))
    return {
        "compute": list(map(normalize_text, terminal[:2])),
        "compare": list(map(normalize_text, terminal[2:])),
        "published": [normalize_text(text.partition('<section id="sql">')[0]) for text in published],
    }


def test_every_output_states_each_notice_and_only_the_terminal_advises(create_campaign, create_suite):
    rows = [build_row(subject, "low") for subject in (1, 1, 2, 2)]
    rows += [build_row(1, "high", user_name="login-z") for _ in range(4)]
    rows += [build_row(2, "blurred"), build_row(2, "low", metadata='{"live_project":false}'), build_row(3, "none")]
    rows.append(build_row(1, {"task": "T5", "value": "low"}))
    directory = create_campaign(
        rows,
        {1: "low", 2: "low", 3: "none"},
        'repeats = "keep"\nlive_only = false\nexclude = "blurred"',
        suffix_toml='[scorer]\nname = "within"\nscale = ["low", "medium", "high"]',
        runs={"m": {1: "blurred", 2: "low", 3: "unsure"}},
    )
    suite = create_suite(directory)
    outputs = capture_outputs(directory, suite)
    campaign_statements = [
        "Kept 3 repeat votes",
        "the volunteer plurality would be 100.0% (+33.3 points)",
        "Kept 1 vote cast before launch",
        "not scored: T5 (1)",
        "near nothing but themselves: none",
    ]
    run_statements = [
        "blank or unrecognised and score 0",
        "If those votes scored 0 too, the average volunteer would be 69.4% (-8.3 points)",
        "not score above always answering the majority class (66.7%)",
    ]
    for reader, texts in outputs.items():
        for text in texts:
            for statement in campaign_statements + (run_statements if reader != "compute" else []):
                assert statement in text, (reader, statement)
            assert ("add it to [votes] shortcut" in text) == (reader != "published")
            assert ("set extract" in text) == (reader == "compare")

    baselines, comparison, leaderboard = (
        json.loads(path.read_text(encoding="utf-8"))
        for path in (directory / "baselines.json", directory / "comparison.json", suite / "comparison.json")
    )
    assert baselines["notices"][0] == {
        "kind": "repeat_votes",
        "run": None,
        "could_change_verdict": True,
        "figures": {
            "n_votes": 3,
            "baselines": [
                {"baseline": "average_volunteer", "score": approx_exact(8 / 9), "change": approx_exact(1 / 9)},
                {"baseline": "volunteer_plurality", "score": 1, "change": approx_exact(1 / 3)},
            ],
        },
    }
    assert [notice["kind"] for notice in baselines["notices"]] == query_column(directory, "select kind from notices")
    assert [notice for notice in comparison["notices"] if not notice["run"]] == baselines["notices"]
    assert [notice["kind"] for notice in comparison["notices"] if notice["run"] == "m"] == [
        "unread_answers",
        "excluded_answers",
        "not_above_majority_class",
    ]
    assert leaderboard["notices"] == [{"campaign": directory.name, **notice} for notice in comparison["notices"]]
    run_cli("verify", suite)
    replace_in_file(directory / "baselines.json", '"could_change_verdict": true', '"could_change_verdict": false')
    assert "notices[0].could_change_verdict is false" in run_cli_expecting_error("verify", directory)


@pytest.mark.parametrize(
    ("columns_toml", "has_notice"),
    [('subgroup = "lab"', True), ('subgroup = "shift"', False), ('subgroup = "lab", cluster = "lab"', False)],
)
def test_a_subgroup_that_would_change_a_verdict_as_a_cluster_is_pointed_out(create_campaign, columns_toml, has_notice):
    """The model is always right in two laboratories of five, and elsewhere as good as the volunteers."""
    rng = random.Random(1)
    targets = {subject: "AB"[subject // 5 % 2] for subject in range(500)}
    votes = {subject: rng.choice([target, "C"]) for subject, target in targets.items()}
    answers = {subject: target if subject % 5 < 2 else votes[subject] for subject, target in targets.items()}
    rows = [[subject, target, subject % 5, subject // 25] for subject, target in targets.items()]
    directory = create_campaign(
        votes,
        [["subject_id", "target", "lab", "shift"], *rows],
        targets_toml=f"columns = {{ {columns_toml} }}",
        runs={"m": answers},
    )
    zoobench_duck.compute(directory)
    comparison = zoobench_duck.compare(directory)
    assert ("subgroup_clusters" in [notice["kind"] for notice in comparison["notices"]]) == has_notice
    verdict = comparison["models"][0]["versus"]["average_volunteer"]["verdict"]
    assert verdict == ("cannot_tell" if "cluster" in columns_toml else "better")
    text = normalize_text(run_cli("compare", directory).stdout)
    assert ("m against the average volunteer, from better to cannot tell" in text) == has_notice
    assert ('{ cluster = "lab" }' in text) == has_notice
    assert ("allow for 5 clusters of subjects, by lab" in text) == ("cluster" in columns_toml)
