"""The verdict sentences and interval caveats in each output."""

import json
import random
from pathlib import Path
from typing import NamedTuple

import pytest

import zoobench_duck
from tests.conftest import run_cli

SUBJECT_COUNT = 200
VOTES = dict.fromkeys(range(SUBJECT_COUNT), "AAAB")
TARGETS = dict.fromkeys(range(SUBJECT_COUNT), "A")


class Outputs(NamedTuple):
    compare: str
    page: str
    note: str


def build_answers(correct_subjects):
    return {subject: "A" if subject in correct_subjects else "B" for subject in TARGETS}


def render_all_outputs(directory):
    """Return the text of compare, the page and the note, with whitespace collapsed."""
    run_cli("compute", directory)
    texts = [run_cli("compare", directory).stdout]
    for name in ("page.html", "note.md"):
        run_cli("report", directory, "-o", name)
        texts.append(Path(name).read_text(encoding="utf-8").replace("&#39;", "'"))
    return Outputs(*(" ".join(text.split()) for text in texts))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("correct_subjects_by_run", "expected_message", "has_best_model"),
    [
        (
            (range(SUBJECT_COUNT), range(150), range(50)),
            "1 is better than the average volunteer (75.0%), 1 is worse and 1 is",
            True,
        ),
        (
            (range(152), range(50, SUBJECT_COUNT)),
            "m0 has the highest score (76.0%), but its rank could be anywhere from 1 to 2",
            False,
        ),
        ((range(150), range(50, SUBJECT_COUNT), range(9)), "m0 and m1 tie for the highest score (75.0%)", False),
    ],
)
def test_a_best_model_is_named_only_if_significantly_better_than_all_others(
    create_campaign, correct_subjects_by_run, expected_message, has_best_model
):
    runs = {f"m{index}": build_answers(subjects) for index, subjects in enumerate(correct_subjects_by_run)}
    for text in render_all_outputs(create_campaign(VOTES, TARGETS, runs=runs)):
        assert expected_message in text
        assert ("The best model, m0 (100.0%), is better than the average" in text) == has_best_model
        assert ("best model" in text) == has_best_model


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prefix_toml", "expected_message"),
    [
        ('method = "leave_one_out"', "In agreement with the other volunteers, not accuracy, m (100.0%) is better"),
        ('method = "consensus_target"\nmin_consensus = 0.5', "Against volunteer-derived targets, m (100.0%) is better"),
    ],
)
def test_the_verdict_sentence_states_a_non_default_method(create_campaign, prefix_toml, expected_message):
    directory = create_campaign(VOTES, None, prefix_toml=prefix_toml, runs={"m": TARGETS})
    assert all(expected_message in text for text in render_all_outputs(directory))


@pytest.mark.slow
def test_a_cannot_tell_verdict_reports_the_required_sample_size(create_campaign):
    rng = random.Random(1)
    accuracies = [0.68, 0.72, 0.75, 0.78, 0.82] * 2
    rows = [
        (subject, volunteer, "B" if rng.random() > accuracy else "A")
        for subject in range(SUBJECT_COUNT)
        for volunteer, accuracy in enumerate(accuracies)
    ]
    directory = create_campaign(
        [["subject_id", "volunteer", "choice"], *rows], TARGETS, runs={"m": build_answers(range(150))}
    )
    connection = zoobench_duck.connect(directory)
    subjects_needed = dict(connection.sql("select difference::double, n_subjects from subjects_needed").fetchall())
    assert subjects_needed[0.02] is None
    outputs = render_all_outputs(directory)
    for text in outputs:
        assert "What would settle m against the average volunteer?" in text
        assert f"about {subjects_needed[0.1]} subjects for 10 points" in text
        assert "2 points, only more volunteers will" in text
    assert all("counted for more, the plurality would score" in text for text in (outputs.page, outputs.note))
    assert "variance" not in run_cli("compute", directory).stdout
    assert "variance" not in outputs.compare
    assert "variance" in outputs.note


@pytest.mark.slow
def test_a_sufficient_sample_size_is_reported_as_sufficient(create_campaign):
    votes = {subject: "AAAB" if subject % 4 else "ABBB" for subject in TARGETS}
    answers = {subject: "A" if subject % 4 else "B" for subject in TARGETS}
    text = render_all_outputs(create_campaign(votes, TARGETS, runs={"m": answers})).compare
    assert "subjects for 2 points. This cohort is already large enough for 5 points" in text


@pytest.mark.slow
def test_a_fixed_panel_gets_a_verdict_that_names_the_panel(create_campaign, create_suite):
    rng = random.Random(1)
    rows = [
        (subject, volunteer, "A" if rng.random() < accuracy else "B")
        for subject in range(SUBJECT_COUNT)
        for volunteer, accuracy in enumerate([0.5, 0.6, 0.8, 0.9])
    ]
    table, runs = [["subject_id", "volunteer", "choice"], *rows], {"m": build_answers(range(170))}
    general_directory = create_campaign(table, TARGETS, runs=runs)
    panel_directory = create_campaign(table, TARGETS, votes_toml="fixed_panel = true", runs=runs)
    for text in render_all_outputs(general_directory):
        assert "cannot be told apart from the average volunteer" in text
    assert "set fixed_panel = true" in " ".join(run_cli("compare", general_directory).stdout.split())
    for text in render_all_outputs(panel_directory):
        assert "set fixed_panel" not in text
        assert "is better than the average of these 4 volunteers" in text
        assert "the plurality of these 4 volunteers" in text
    assert "of these 4 volunteers" in " ".join(run_cli("compare", create_suite(panel_directory)).stdout.split())
    assert zoobench_duck.load_baselines(panel_directory)["inputs"]["settings"] == {"votes": {"fixed_panel": True}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("list_volunteers", "expected_limit", "expected_message"),
    [
        (
            lambda subject: ["p", "q", "r", "s", "t"] if subject == 0 else [""] * 5,
            "few_volunteer_ids",
            "Most votes name no volunteer",
        ),
        (lambda subject: ["p"] if subject == 0 else [""] * 5, "few_volunteer_ids", "Most votes name no volunteer"),
    ],
)
def test_outputs_warn_of_few_volunteer_ids(create_campaign, list_volunteers, expected_limit, expected_message):
    rng = random.Random(1)
    rows = [
        (subject, volunteer, rng.choice("AAB"))
        for subject in range(SUBJECT_COUNT)
        for volunteer in list_volunteers(subject)
    ]
    directory = create_campaign(
        [["subject_id", "volunteer", "choice"], *rows], TARGETS, runs={"m": TARGETS, "n": TARGETS}
    )
    outputs = render_all_outputs(directory)
    assert json.loads((directory / "baselines.json").read_text())["interval_limits"] == [expected_limit]
    assert all(expected_message in text for text in outputs)
    assert "5% at most, as far as the intervals hold" in outputs.note
    assert expected_limit in run_cli("compare", directory, "--format", "csv").stdout
