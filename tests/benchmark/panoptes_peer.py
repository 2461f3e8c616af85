"""Zooniverse's own panoptes-aggregation extracts the survey answers; pandas scores them.

Run it with the Python of an environment that has panoptes-aggregation.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from pandas_peer import print_results

directory = Path(sys.argv[1])
with tempfile.TemporaryDirectory() as temporary_directory:
    config = Path(temporary_directory, "config.yaml")
    config.write_text(
        "{workflow_id: 7766, workflow_version: {min: '0.1'}, extractor_config: {survey_extractor: [{task: T1}]}}"
    )
    executable = Path(sys.executable).with_name("panoptes_aggregation")
    subprocess.run(
        [executable, "extract", directory / "classifications.csv", config, "-d", temporary_directory],
        check=True,
        capture_output=True,
    )
    extracts = pd.read_csv(next(Path(temporary_directory).glob("survey*.csv")))
single_choices = extracts.drop_duplicates("classification_id", keep=False)
votes = pd.DataFrame(
    {"subject_id": single_choices.subject_id, "choice": single_choices["data.choice"].str.upper()}
).value_counts()
print_results(directory, votes.reset_index(name="vote_count"), pd.read_csv(directory / "targets.csv"))
