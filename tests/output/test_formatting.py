import json
from pathlib import Path

import pytest

from tests.conftest import query_column, run_cli
from zoobench_duck.output import formatting


@pytest.mark.parametrize(
    ("share", "expected_text"),
    [
        (1, "100.0%"),
        (1 - 1e-16, "100.0%"),
        (0.9996, "99.96%"),
        (0.999999, "99.9999%"),
        (0.0004, "0.04%"),
        (0, "0.0%"),
        (-1e-17, "0.0%"),
        (0.5, "50.0%"),
    ],
)
def test_format_percent_never_rounds_a_partial_share_to_0_or_100(share, expected_text):
    assert formatting.format_percent(share) == expected_text


def test_format_points_never_returns_negative_zero():
    assert formatting.format_points(-0.0) == "0.0"
    assert formatting.format_points(-1e-17) == "0.0"
    assert formatting.format_points(-0.0003) == "-0.03"
    assert formatting.format_points(0.0003) == "+0.03"
    assert formatting.format_points(0.12) == "+12.0"


def test_format_percent_rounds_half_up_but_not_to_0_or_100(create_campaign):
    sql = "select format_percent(unnest([0, 0.004, 0.325, 0.125, 0.996, 1]::double[]))"
    assert query_column(create_campaign({1: "A"}, {1: "A"}), sql) == ["0", "<1", "33", "13", ">99", "100"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("targets", "settings", "expected_messages"),
    [
        ({1: "A", 2: "Hound"}, {}, ["no target, scored under their own names: Stray (1)", "Hound (1)"]),
        (
            None,
            {"prefix_toml": 'method = "leave_one_out"', "suffix_toml": "[labels]\nA = []"},
            ["own names: Stray (1)"],
        ),
        (None, {"prefix_toml": 'method = "leave_one_out"'}, ["to check them by: A (3), Stray (1)"]),
    ],
)
def test_notices_appear_in_every_output(create_campaign, targets, settings, expected_messages):
    directory = create_campaign({1: ["A", "Stray"], 2: "AA"}, targets, runs={"m": {1: "A", 2: "A"}}, **settings)
    outputs = [run_cli(command, directory).stdout for command in ("compute", "compare")]
    for name in ("page.html", "note.md"):
        run_cli("report", directory, "-o", name)
        outputs.append(Path(name).read_text(encoding="utf-8"))
    assert all(message in " ".join(output.split()) for output in outputs for message in expected_messages)
    assert "unknown_choices" in json.loads(run_cli("compare", directory, "--json").stdout)
