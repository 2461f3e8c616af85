"""Generate the two synthetic campaigns: `python -m tests.made_up campaigns`.

Each is drawn by `prepare` from a seeded pool, under the real campaign's rules, with a simulated
review. The skill levels below are arbitrary: none is tuned to a published figure.
"""

import csv
import math
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests import exports
from tests.real_data import REPOSITORY_ROOT
from zoobench_duck.commands.prepare.command import prepare_cohort
from zoobench_duck.config.campaign import load_campaign
from zoobench_duck.options import Options
from zoobench_duck.output.toml import format_toml

# The project's 27 options, each with its spelling in the public release where that differs.
GLITCHES = {
    "1080 Line": ["1080Lines"],
    "1400 Ripple": ["1400Ripples"],
    "70 Hz Line": ["70HZLINE"],
    "Air Compressor (50 Hz)": ["Air_Compressor"],
    "Blip": [],
    "Chirp": [],
    "Crown": ["Fast_Scattering"],
    "Extremely Loud": [],
    "Helix": [],
    "High Frequency Burst": ["HIGHFREQUENCYBURST"],
    "Koi Fish": [],
    "Light Modulation": [],
    "Low Frequency Blip": ["LOWFREQUENCYBLIP"],
    "Low Frequency Burst": [],
    "Low Frequency Line": ["Low_Frequency_Lines"],
    "None of the Above": [],
    "No Glitch": [],
    "Paired Doves": [],
    "Pizzicato": [],
    "Power Line (60 Hz)": ["Power_Line"],
    "Repeating Blips": [],
    "Scattered Light": [],
    "Scratchy": [],
    "Tomte": [],
    "Violin Mode Harmonic": ["Violin_Mode"],
    "Wandering Line": [],
    "Whistle": [],
}
PHENOTYPES = ["Sensitive", "Resistant"]
IMAGE_ERROR = "Image processing error"
TARGET_SOURCE = "Made up: the class that the generator gave each subject"
GUIDE_FILES = {"tutorial": "tutorial.md", "field_guide": "field-guide.md"}

GRAVITY_SPY = {
    "title": "Gravity Spy",
    "synthetic": True,
    "votes": {"file": "pool.csv", "workflow": 7766, "task": "T1", "repeats": "keep"},
    "targets": {"source": TARGET_SOURCE},
    "imitates": {
        "source": "One expert's review",
        "notes": "The review was not blind: the labelling screen highlighted the volunteers' plurality, so the"
        " targets are not independent of the votes. The 91.9% of an earlier design is not comparable: it kept"
        " subjects with over 80% agreement and took the volunteers' own consensus as the target.",
    },
    "labels": GLITCHES,
    "prompt": {"question": "Which class of glitch do these spectrograms show?"},
    "selection": {"size": 100, "unique_plurality": True, "review": "review.csv", "blind": False},
}
INFECTION_INSPECTION = {
    "title": "Infection Inspection",
    "synthetic": True,
    "votes": {
        "file": "pool.csv",
        "columns": {
            "subject": "subject_ids",
            "choice": "classification",
            "volunteer": "anon_name",
            "id": "classification_id",
        },
        "keep": {"classifier": ["Zooniverse"]},
        "exclude": [IMAGE_ERROR],
        "repeats": "keep",
    },
    "targets": {
        "file": "pool.csv",
        "columns": {"subject": "subject_ids", "target": "expected_response"},
        "source": TARGET_SOURCE,
    },
    "imitates": {
        "source": "The laboratory's expected response",
        "notes": "The strain's known resistance and the treatment concentration fix the target, so it owes"
        " nothing to the volunteers.",
    },
    "labels": {label: [] for label in (*PHENOTYPES, IMAGE_ERROR)},
    "prompt": {"question": "Is this cell sensitive or resistant to the antibiotic?"},
    "selection": {
        "size": 100,
        "strata": "target",
        "max_excluded_share": 0.5,
        "waive_for_replacements": ["max_excluded_share"],
        "review": "review.csv",
    },
}


class SimulatedVote(NamedTuple):
    volunteer: int
    is_correct: bool


def to_survey_id(label):
    return re.sub(r"\W", "", label, flags=re.ASCII).upper()


def create_vote_sampler(rng, volunteer_count=300):
    """Return a function that samples one subject's votes. Activity is 1 / rank, so a few volunteers cast most votes."""
    skills = [rng.gauss(0, 0.6) for _ in range(volunteer_count)]
    activity_weights = [1 / rank for rank in range(1, volunteer_count + 1)]

    def sample_votes(mean_subject_effect):
        subject_effect = rng.gauss(mean_subject_effect, 1.2)
        candidates = rng.choices(range(volunteer_count), activity_weights, k=rng.randint(12, 34))
        volunteers = []
        for volunteer in candidates:
            if volunteer not in volunteers or rng.random() < 0.05:  # keep 5% of repeat votes
                volunteers.append(volunteer)
        votes = []
        for volunteer in volunteers:
            accuracy = 1 / (1 + math.exp(-subject_effect - skills[volunteer]))
            votes.append(SimulatedVote(volunteer, is_correct=rng.random() < accuracy))
        return votes

    return sample_votes


def write_gravity_spy_pool(path, seed=1):
    """Write an export of 400 subjects to `path`, and return {subject_id: target}."""
    rng, labels, targets, rows = random.Random(seed), list(GLITCHES), {}, []
    sample_votes = create_vote_sampler(rng)
    label_weights = [rng.random() ** 2 + 0.1 for _ in labels]
    for subject in range(90_000_001, 90_000_401):
        targets[str(subject)] = target = rng.choices(labels, label_weights)[0]
        confusable_choices = [to_survey_id(labels[(labels.index(target) + offset) % 27]) for offset in (3, 3, 3, 11)]
        for volunteer, is_correct in sample_votes(0.4):
            major_version = rng.choice([14, 22, 31])
            incorrect_choices = [
                *confusable_choices,
                to_survey_id(rng.choice(labels)),
                "UNCATEGORIZEDGLITCH" if major_version < 31 else "NONEOFTHEABOVE",
            ]
            choices = [to_survey_id(target) if is_correct else rng.choice(incorrect_choices)]
            # Drawn even when unused: the bundled campaigns depend on the sequence of random numbers.
            second_choice = to_survey_id(rng.choice(labels))
            if rng.random() < 0.01:
                choices.append(second_choice)
            rows.append(
                exports.build_row(
                    subject,
                    exports.build_survey(*choices),
                    user_name=f"not-logged-in-{volunteer:020x}" if volunteer % 7 == 6 else f"made-up-{volunteer}",
                    workflow_id=7766 if rng.random() > 0.03 else 7765,
                    workflow_version=f"{major_version}.{major_version + 8}",
                )
            )
    rng.shuffle(rows)
    exports.write_export(path, rows)
    return targets


def write_infection_inspection_pool(path, seed=2):
    """Write a table of votes on 400 subjects to `path`, and return {subject_id: target}."""
    rng, targets = random.Random(seed), {}
    sample_votes = create_vote_sampler(rng)
    rows = [["classification_id", "anon_name", "subject_ids", "classification", "classifier", "expected_response"]]
    for subject in range(80_000_001, 80_000_401):
        target, incorrect_choice = rng.sample(PHENOTYPES, 2)
        targets[str(subject)] = target
        image_error_rate = rng.choice([0.03, 0.03, 0.1, 0.6])
        for volunteer, is_correct in sample_votes(1.2):
            choice = target if is_correct else incorrect_choice
            if rng.random() < image_error_rate:
                choice = IMAGE_ERROR
            rows.append([len(rows), f"made-up-{volunteer}", subject, choice, "Zooniverse", target])
        rows.append([len(rows), "", subject, rng.choice(PHENOTYPES), "DL_Model", target])
    write_rows(path, rows)
    return targets


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def simulate_review(review_path, targets, rejected_count=0):
    """Reject the first `rejected_count` pending rows, and approve the rest with `targets`."""
    rows = read_rows(review_path)
    pending_rows = [row for row in rows if not row["decision"]]
    for index, row in enumerate(pending_rows):
        if index < rejected_count:
            row |= {"decision": "reject", "reason": "simulated rejection"}
        else:
            row |= {"decision": "approve", "target": targets[row["subject_id"]]}
    write_rows(review_path, [list(rows[0]), *(row.values() for row in rows)])


def add_runs(directory, labels, seed):
    rng, runs = random.Random(seed), []
    targets = [list(row.values()) for row in read_rows(directory / "targets.csv")]
    for name, accuracy, has_guides in (("A", 0.75, True), ("B", 0.4, False)):
        rows = [["subject_id", "answer", "response"]]
        for subject, target in targets:
            answer = target if rng.random() < accuracy else rng.choice([*labels, *labels, "", "Unsure"])
            rows.append([subject, answer, f"Simulated response: {answer or 'no answer'}"])
        run_file = f"runs/simulated-{name.lower()}.csv"
        write_rows(directory / run_file, rows)
        settings = {"tutorial": has_guides, "field_guide": has_guides, "reasoning": "simulated"}
        runs.append({"name": f"Simulated model {name}", "file": run_file, "settings": settings})
    with (directory / "campaign.toml").open("a", encoding="utf-8", newline="") as file:
        file.write("\n" + format_toml({"runs": runs}, {}))


def generate_bundled_campaigns(parent_directory):
    """Write both bundled campaigns to `parent_directory`, replacing any existing copies."""
    for name, settings, write_pool, rejected_count, labels in (
        ("gravityspy", GRAVITY_SPY, write_gravity_spy_pool, 0, list(GLITCHES)),
        ("infection-inspection", INFECTION_INSPECTION, write_infection_inspection_pool, 5, PHENOTYPES),
    ):
        directory = parent_directory / name
        guides = {file: (REPOSITORY_ROOT / "campaigns" / name / file).read_bytes() for file in GUIDE_FILES.values()}
        shutil.rmtree(directory, ignore_errors=True)
        with tempfile.TemporaryDirectory() as temporary_directory:
            pool_directory = Path(temporary_directory)
            for file, content in guides.items():
                (pool_directory / file).write_bytes(content)
            pool_settings = settings | {"prompt": settings["prompt"] | GUIDE_FILES}
            targets = write_pool(pool_directory / "pool.csv")
            (pool_directory / "campaign.toml").write_text(format_toml(pool_settings, {}), encoding="utf-8")
            while "Awaiting" in prepare_cohort(load_campaign(pool_directory), directory, False, Options()):
                simulate_review(pool_directory / "review.csv", targets, rejected_count)
                rejected_count = 0
        add_runs(directory, labels, seed=len(name))


def write_example_inputs(directory):
    """Write the docs' example inputs: a synthetic export, and targets for its first 100 subjects.

    Return the targets of all its subjects.
    """
    targets = write_gravity_spy_pool(directory / "export.csv")
    write_rows(directory / "mine.csv", [["subject_id", "target"], *list(targets.items())[:100]])
    return targets


if __name__ == "__main__":
    if sys.argv[1] == "--example":
        write_example_inputs(Path(sys.argv[2]))
        print("Wrote export.csv and mine.csv. They are made up: set synthetic = true in a campaign on them.")
    else:
        generate_bundled_campaigns(Path(sys.argv[1]))
