"""Locate and load a campaign, and resolve the paths of its input files and results."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from zoobench_duck import installed
from zoobench_duck.config.draw import DRAW_FILE, Draw, read_draw
from zoobench_duck.config.methods import METHODS, Method
from zoobench_duck.config.scorers import SCORERS, Scorer
from zoobench_duck.config.settings import Settings, to_list
from zoobench_duck.config.settings_file import read_settings
from zoobench_duck.errors import InputError, suggest_name
from zoobench_duck.storage.manifest import MANIFEST_FILE

StrPath = str | os.PathLike[str]
CAMPAIGN_FILE = "campaign.toml"
SUITE_FILE = "suite.toml"


@dataclass(frozen=True)
class Campaign:
    name: str
    directory: Path
    settings: Settings
    default_results_directory: Path
    results_directory: Path
    reference: str = ""
    """The command-line arguments that identify this campaign."""

    @property
    def title(self) -> str:
        return self.settings.title or self.name

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def scorer(self) -> Scorer:
        return SCORERS[self.settings.scorer.name]

    @property
    def lacks_targets(self) -> bool:
        """Whether the method requires independent targets and the settings specify none."""
        return self.method.has_independent_targets and self.settings.targets.kind == "unlisted"

    @property
    def database_path(self) -> Path:
        return self.results_directory / "campaign.duckdb"

    @property
    def baselines_path(self) -> Path:
        """The baselines.json to read. A bundled campaign falls back to its bundled file until one is computed."""
        path = self.results_directory / "baselines.json"
        if path.exists() or self.results_directory != self.default_results_directory:
            return path
        return self.directory / path.name

    @property
    def comparison_path(self) -> Path:
        return self.results_directory / "comparison.json"

    @property
    def runs_directory(self) -> Path:
        return self.directory / "runs"

    @property
    def has_row_order(self) -> bool:
        """False if a release without manifests froze it, since those sorted the votes by choice."""
        return self.draw is None or (self.directory / MANIFEST_FILE).exists()

    @cached_property
    def draw(self) -> Draw | None:
        return read_draw(self.directory)

    @property
    def review_sheet_path(self) -> Path:
        selection = self.settings.selection
        return self.directory / (selection.review if selection and selection.review else "review.csv")

    def list_scored_files(self) -> dict[str, list[Path]]:
        """Return the paths of the files that the baselines depend on, by role."""
        votes, targets = self.settings.votes, self.settings.targets
        return {
            "votes": [self.resolve_input(name) for name in to_list(votes.file)],
            "targets": [self.resolve_input(name) for name in to_list(targets.file)],
            "exclude_volunteers": [self.resolve_input(name) for name in to_list(votes.exclude_volunteers)],
        }

    def resolve_input(self, name: str) -> Path:
        is_download = name in self.settings.downloads
        path = self.directory / name
        if is_download and (self.default_results_directory / name).exists():
            path = self.default_results_directory / name
        if path.is_file():
            return path
        if is_download:
            raise InputError(f"{name} is not downloaded yet. Run: zoobench-duck fetch {self.reference}")
        raise InputError(f"{path}: no such file. Paths in {CAMPAIGN_FILE} are relative to its directory.")


@dataclass(frozen=True)
class CampaignLocation:
    """The directory of a campaign or a suite."""

    directory: Path
    is_bundled: bool = False
    """Whether `directory` is part of the installation, and so is never written to."""

    @property
    def is_suite(self) -> bool:
        return (self.directory / SUITE_FILE).is_file() and not (self.directory / CAMPAIGN_FILE).is_file()

    @property
    def name(self) -> str:
        return self.directory.resolve().name

    @property
    def default_results_directory(self) -> Path:
        return Path("zoobench-results", self.name) if self.is_bundled else self.directory


def list_locations(parent: Path) -> dict[str, CampaignLocation]:
    files = [file for name in (CAMPAIGN_FILE, SUITE_FILE) for file in parent.glob(f"*/{name}")]
    return {
        file.parent.name: CampaignLocation(file.parent, parent == installed.CAMPAIGNS_DIRECTORY)
        for file in sorted(files)
    }


def list_named_locations() -> dict[str, CampaignLocation]:
    """Return the bundled campaigns and suites by name, overridden by those in ./campaigns."""
    return list_locations(installed.CAMPAIGNS_DIRECTORY) | list_locations(Path("campaigns"))


def resolve_location(name_or_path: StrPath) -> CampaignLocation:
    path = Path(name_or_path)
    if path.name == SUITE_FILE and (path.parent / CAMPAIGN_FILE).is_file():
        raise InputError(f"{path.parent} also contains a {CAMPAIGN_FILE}. Move {SUITE_FILE} to a separate directory.")
    directory = path.parent if path.name in (CAMPAIGN_FILE, SUITE_FILE) else path
    if (directory / CAMPAIGN_FILE).is_file() or (directory / SUITE_FILE).is_file():
        return CampaignLocation(directory)
    named_locations = list_named_locations()
    name = path.name if path.parent in (Path(), Path("campaigns")) else str(path)
    if name not in named_locations:
        hint = suggest_name(path.name, list(named_locations))
        raise InputError(
            f"{path} is not a campaign: it is not a directory with a {CAMPAIGN_FILE} or a {SUITE_FILE}.{hint}"
        )
    return named_locations[name]


def load_campaign(campaign: StrPath, output_directory: StrPath | None = None) -> Campaign:
    location = resolve_location(campaign)
    if location.is_suite:
        raise InputError(f"{campaign} is a suite, but one campaign is required. Specify one of its campaigns.")
    return load_campaign_at(location, str(Path(campaign)), output_directory)


def load_campaign_at(location: CampaignLocation, argument: str, output_directory: StrPath | None) -> Campaign:
    """Load the campaign at `location`. `argument` is the name or path that identifies it on the command line."""
    settings = read_settings(location.directory / CAMPAIGN_FILE, Settings)
    if (location.directory / DRAW_FILE).exists() and not settings.votes.repeats:
        settings.votes.repeats = "keep"  # the first release froze campaigns without writing this setting
    reference = f"{argument} --out {output_directory}" if output_directory else argument
    return Campaign(
        location.name,
        location.directory,
        settings,
        location.default_results_directory,
        Path(output_directory or location.default_results_directory),
        reference,
    )
