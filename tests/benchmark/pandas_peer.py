"""A peer in the style of a typical research script: pandas and json, then the SHA-256."""

import hashlib
import json
import sys
from pathlib import Path

import pandas as pd


def parse_single_choice(annotations):
    choices = [
        selection["choice"] for task in json.loads(annotations) if task["task"] == "T1" for selection in task["value"]
    ]
    return choices[0] if len(choices) == 1 else None


def compute_baselines(votes, cohort):
    """Return the three baselines. `votes` has the columns subject_id, choice and vote_count."""
    votes = votes.merge(cohort, on="subject_id").assign(is_correct=lambda frame: frame.choice == frame.target)
    counts_by_subject = votes.groupby("subject_id").vote_count
    average_volunteer = (votes.vote_count * votes.is_correct / counts_by_subject.transform("sum")).sum() / len(cohort)
    plurality = (
        votes[votes.vote_count == counts_by_subject.transform("max")].groupby("subject_id").is_correct.mean().mean()
    )
    return average_volunteer, plurality, cohort.target.value_counts(normalize=True).pow(2).sum()


def print_results(directory, votes, cohort):
    with (directory / "classifications.csv").open("rb") as file:
        print(*compute_baselines(votes, cohort), hashlib.file_digest(file, "sha256").hexdigest())


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    cohort = pd.read_csv(directory / "targets.csv")
    export = pd.read_csv(directory / "classifications.csv", usecols=["workflow_id", "annotations", "subject_ids"])
    export = export[(export.workflow_id == 7766) & export.subject_ids.isin(cohort.subject_id)]
    choices = export.annotations.map({cell: parse_single_choice(cell) for cell in export.annotations.unique()})
    votes = pd.DataFrame({"subject_id": export.subject_ids, "choice": choices}).value_counts()
    print_results(directory, votes.reset_index(name="vote_count"), cohort)
