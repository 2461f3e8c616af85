"""Check a frozen campaign's files against the hashes that `prepare` recorded."""

import csv
import io
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign
from zoobench_duck.config.draw import COHORT_FILE, DRAW_FILE
from zoobench_duck.config.settings import Settings
from zoobench_duck.errors import StaleResultError, join_causes
from zoobench_duck.readers.images import IMAGE_SUFFIXES
from zoobench_duck.storage.limits import MAX_RESULT_BYTES, MAX_TEXT_BYTES, read_bounded
from zoobench_duck.storage.manifest import MANIFEST_FILE, FileHashes, Manifest, list_changed_files, read_manifest

HEADER_COMMENT = "A frozen campaign, written by `zoobench-duck prepare`. cohort.csv and draw.json record the draw."
TARGETS_FILE = "targets.csv"
EDIT_REMEDY = (
    "To correct a target or any other input, change it in the pool (a target is in its targets file or review sheet),"
    " delete the edited file here, and run prepare with --replace."
)
UNFREEZE_REMEDY = f"To make this an ordinary campaign, delete {MANIFEST_FILE}, {DRAW_FILE} and {COHORT_FILE}."


def read_frozen_manifest(campaign: Campaign) -> Manifest | None:
    manifest = read_manifest(campaign.directory)
    return manifest if manifest and manifest.kind == "frozen_campaign" else None


def is_frozen(campaign: Campaign) -> bool:
    """This holds even if draw.json was deleted."""
    if read_frozen_manifest(campaign) or (campaign.directory / DRAW_FILE).exists():
        return True
    return (campaign.directory / COHORT_FILE).exists() and HEADER_COMMENT.encode() in read_bounded(
        campaign.directory / CAMPAIGN_FILE, MAX_TEXT_BYTES
    )


def require_draw_unchanged(campaign: Campaign) -> None:
    """Every output quotes draw.json: it says whether the review was blind."""
    manifest = read_frozen_manifest(campaign)
    if manifest and DRAW_FILE in manifest.files:
        _raise_changes(campaign, list_changed_files(campaign.directory, {DRAW_FILE: manifest.files[DRAW_FILE]}))
    elif is_frozen(campaign) and not campaign.draw:
        _raise_changes(campaign, {DRAW_FILE: "is missing"})


def require_images_unchanged(campaign: Campaign) -> None:
    _raise_changes(campaign, list_changed_files(campaign.directory, campaign.draw.images if campaign.draw else {}))


def verify_frozen_files(campaign: Campaign) -> FileHashes:
    """Raise StaleResultError unless each frozen file with a recorded hash still has it. Return those files."""
    manifest = read_frozen_manifest(campaign)
    image_hashes = campaign.draw.images if campaign.draw else {}
    recorded = manifest.files if manifest else image_hashes
    changes: dict[str, str] = {**list_changed_files(campaign.directory, recorded)}
    if not manifest and campaign.draw and not has_cohort_targets(campaign):
        changes[TARGETS_FILE] = f"disagrees with {COHORT_FILE}"
    _raise_changes(campaign, changes)
    return recorded


def has_cohort_targets(campaign: Campaign) -> bool:
    """Without a manifest, cohort.csv is the only record of the frozen targets. `prepare` wrote both from one table."""
    columns = campaign.settings.targets.columns
    cohort = [row for row in _read_rows(campaign.directory / COHORT_FILE) if row.get("decision") != "reject"]
    expected = {(row.get("subject_id"), row.get("target") or "") for row in cohort}
    targets = _read_rows(campaign.directory / TARGETS_FILE)
    return expected == {(row.get(columns.subjects[0]), row.get(columns.target) or "") for row in targets}


def flatten_settings(settings: Settings) -> dict[str, Any]:
    """Return the settings that differ from their defaults, by keys such as "title" and "votes.file"."""
    flat: dict[str, Any] = {}
    for name, value in msgspec.to_builtins(settings, builtin_types=[date]).items():
        flat |= {f"{name}.{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
    flat = {key: value for key, value in flat.items() if value != {}}
    return msgspec.json.decode(msgspec.json.encode(flat), type=dict[str, Any])


def is_user_setting(key: str) -> bool:
    """These describe a frozen campaign and change no baseline, so its owner may set them there."""
    return key in ("title", "runs", "targets.source", "targets.notes") or key.startswith("prompt.")


def describe_unchecked_files(campaign: Campaign) -> list[str]:
    """Say what `verify_frozen_files` cannot vouch for."""
    manifest = read_frozen_manifest(campaign)
    if not manifest:
        cause = "it was frozen without a manifest. `prepare` adds one"
        return (
            [f"the record of the draw, and that the votes and guides are as frozen, since {cause}"]
            if campaign.draw
            else []
        )
    current = flatten_settings(campaign.settings)
    rules = [key for key in current | manifest.settings if not is_user_setting(key)]
    if edited := [key for key in rules if current.get(key) != manifest.settings.get(key)]:
        return [f"that these rules are the pool's, since they were edited after freezing: {', '.join(edited)}"]
    return []


def _read_rows(path: Path) -> list[dict[str, str]]:
    try:
        return list(csv.DictReader(io.StringIO(read_bounded(path, MAX_RESULT_BYTES).decode("utf-8-sig"), newline="")))
    except FileNotFoundError, UnicodeDecodeError, csv.Error:
        return []


def _raise_changes(campaign: Campaign, changes: Mapping[str, str]) -> None:
    if not changes:
        return
    causes = [
        f"{'the image ' if Path(name).suffix.lower() in IMAGE_SUFFIXES else ''}{name} {change}"
        for name, change in changes.items()
    ]
    remedy = UNFREEZE_REMEDY if changes.keys() <= {DRAW_FILE, COHORT_FILE} else EDIT_REMEDY
    raise StaleResultError(
        f"{campaign.directory} was modified after freezing: {join_causes(causes)}. Restore each from a copy. {remedy}"
    )
