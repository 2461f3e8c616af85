"""A suite: several campaigns that are computed, verified and compared together."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from zoobench_duck.config.campaign import (
    CAMPAIGN_FILE,
    SUITE_FILE,
    Campaign,
    CampaignLocation,
    StrPath,
    load_campaign,
    load_campaign_at,
    resolve_location,
)
from zoobench_duck.config.settings import Section
from zoobench_duck.config.settings_file import read_settings
from zoobench_duck.errors import InputError


class SuiteSettings(Section, kw_only=True):
    title: str = ""
    campaigns: Annotated[list[str], Meta(min_length=1)]
    independent: bool = False


@dataclass(frozen=True)
class Suite:
    location: CampaignLocation
    settings: SuiteSettings
    members: dict[str, CampaignLocation]
    """The location of each campaign, by name, in the order of suite.toml."""
    output_directory: Path | None
    """If set, each campaign's results are written to a subdirectory named after the campaign."""
    reference: str

    @property
    def file(self) -> Path:
        return self.location.directory / SUITE_FILE

    @property
    def title(self) -> str:
        return self.settings.title or self.location.name

    @property
    def results_directory(self) -> Path:
        return self.output_directory or self.location.default_results_directory

    @property
    def comparison_path(self) -> Path:
        return self.results_directory / "comparison.json"

    def load_campaign(self, name: str) -> Campaign:
        location = self.members[name]
        if not (location.directory / CAMPAIGN_FILE).is_file():
            raise InputError(
                f"{self.file}: {location.directory} has no {CAMPAIGN_FILE}. Paths are relative to the suite directory."
            )
        return load_campaign_at(
            location,
            name if location.is_bundled else str(location.directory),
            self.output_directory and self.output_directory / name,
        )

    def list_valid_campaigns(self) -> list[Campaign]:
        """Return the campaigns that load. An invalid campaign's error is reported when that campaign is processed."""
        campaigns = []
        for name in self.members:
            with suppress(InputError):
                campaigns.append(self.load_campaign(name))
        return campaigns


def list_campaigns(campaign_or_suite: Campaign | Suite) -> list[Campaign]:
    if isinstance(campaign_or_suite, Suite):
        return [campaign_or_suite.load_campaign(name) for name in campaign_or_suite.members]
    return [campaign_or_suite]


def load_campaign_or_suite(name_or_path: StrPath, output_directory: StrPath | None = None) -> Campaign | Suite:
    location = resolve_location(name_or_path)
    if not location.is_suite:
        return load_campaign(name_or_path, output_directory)
    settings = read_settings(location.directory / SUITE_FILE, SuiteSettings)
    members: dict[str, CampaignLocation] = {}
    for path in settings.campaigns:
        directory = location.directory / path
        if Path(os.path.normpath(directory)).resolve() == directory.resolve():  # no symlink alters the path
            directory = Path(os.path.normpath(directory))
        member = CampaignLocation(
            directory.parent if directory.name == CAMPAIGN_FILE else directory, location.is_bundled
        )
        if member.name.casefold() in map(str.casefold, members):
            cause = f"two campaigns are named {member.name}"
            raise InputError(f"{location.directory / SUITE_FILE}: {cause}. List each once, or rename a directory.")
        members[member.name] = member
    reference = f"{name_or_path} --out {output_directory}" if output_directory else str(name_or_path)
    return Suite(location, settings, members, Path(output_directory) if output_directory else None, reference)
