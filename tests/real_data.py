"""Campaigns over third-party public data, which is read from ZOOBENCH_DATA and never committed."""

import os
import shutil
from pathlib import Path

REPOSITORY_ROOT = Path(__file__).parents[1]
DATA_DIRECTORY = Path(os.environ.get("ZOOBENCH_DATA", REPOSITORY_ROOT.parent / "shared" / "data"))
SHAPE_CAMPAIGNS = ["edge", "silhouette", "sketch"]


def create_real_campaign(name, parent_directory, data_directory=DATA_DIRECTORY):
    """Create the campaign or suite `name` in `parent_directory`, and return its directory."""
    directory, data_directory = parent_directory / name, data_directory.resolve()
    directory.mkdir()
    if name == "bashthebug":
        shutil.copy(REPOSITORY_ROOT / "campaigns" / name / "campaign.toml", directory)
        for file in (data_directory / name).glob("*.gz"):
            (directory / file.name).symlink_to(file)
    elif name == "cueconflict":
        (directory / "runs").symlink_to(data_directory / name / "runs")
        (directory / "campaign.toml").write_text(
            f"title = 'Cue conflict'\n[votes]\nfile = '{data_directory / name / 'votes.csv'}'\n"
            f"[targets]\nfile = '{data_directory / name / 'targets.csv'}'\n"
            "source = 'The shape class of each image (Geirhos et al.); models by Gavrikov et al.'\n"
        )
    elif name == "shapes":
        (directory / "suite.toml").write_text(f"title = 'Shapes'\ncampaigns = {SHAPE_CAMPAIGNS}\n")
        for campaign_name in SHAPE_CAMPAIGNS:
            shutil.copytree(
                data_directory / name / campaign_name, directory / campaign_name, copy_function=shutil.copyfile
            )
            (directory / campaign_name).chmod(0o700)
            (directory / campaign_name / "campaign.toml").write_text(
                "[votes]\nfile = 'votes.csv'\n[targets]\nfile = 'targets.csv'\nsource = 'Geirhos et al.'\n"
            )
    else:
        (directory / "campaign.toml").write_text(
            f"[votes]\nfile = '{data_directory / 'exports' / 'michigan.csv'}'\ntask = 'T3'\n"
            f"[targets]\nunvoted = 'drop'\nfile = '{data_directory / 'exports' / 'michigan_targets.csv'}'\n"
        )
    return directory
