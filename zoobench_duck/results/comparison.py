"""Read a campaign's or a suite's comparison.json, and compare it with one that was just computed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

import msgspec

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.public_paths import redact_path, redact_settings
from zoobench_duck.config.settings import Run
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import StaleResultError
from zoobench_duck.options import MAX_CROWD_SIZE
from zoobench_duck.results.differences import describe_differences
from zoobench_duck.results.earlier_formats import describe_changed_verdicts, select_checkable_values
from zoobench_duck.results.stored_json import MOVE_REMEDY, Result, read_result
from zoobench_duck.storage.digest import compute_sha256

FORMAT = 2
"""Format 1 had the same scores and counts, with intervals by another method."""


class ChangedVerdictsError(StaleResultError):
    """A verdict in a file of format 1 no longer holds. `computed` is today's result for the same inputs."""

    def __init__(self, message: str, computed: Result) -> None:
        super().__init__(message)
        self.computed = computed


class _StoredRun(msgspec.Struct):
    name: str
    file: str
    sha256: str


class _RequiredFields(msgspec.Struct):
    """What `verify` reads from a campaign's comparison before it compares the rest."""

    max_crowd: Annotated[int, msgspec.Meta(ge=1, le=MAX_CROWD_SIZE)]
    models: list[_StoredRun]


def read_comparison(owner: Campaign | Suite) -> Result | None:
    """Return the comparison.json of `owner`, or None if `compare` has saved none."""
    if not owner.comparison_path.exists():
        return None
    try:
        comparison = read_result(owner.comparison_path, FORMAT)
        if "format" not in comparison:
            raise build_stale_error(owner, "has no format key, so none of its numbers can be checked")
        if has_obsolete_intervals(comparison) and "notices" in comparison:  # format 1 is not checked in full
            raise build_stale_error(owner, "declares format 1, but has the keys of format 2")
        if isinstance(owner, Campaign):
            msgspec.convert(comparison, _RequiredFields)
    except msgspec.DecodeError:
        raise build_stale_error(owner, "is damaged", MOVE_REMEDY) from None
    return comparison


def has_obsolete_intervals(comparison: Result) -> bool:
    return comparison.get("format") == 1


def require_same_runs(campaign: Campaign, stored: Result, runs: Sequence[Run]) -> None:
    """Raise StaleResultError unless `runs` are the files, with the hashes, that `stored` records."""
    # Two runs outside the campaign can have one published path, so each path has a set of hashes.
    stored_hashes, current_hashes = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for model in stored["models"]:
        stored_hashes[redact_path(model["file"], campaign.directory)].add(model["sha256"])
    for run in runs:
        current_hashes[redact_path(run.file, campaign.directory)].add(compute_sha256(campaign.resolve_input(run.file)))
    common_files = [file for file in stored_hashes if file in current_hashes]
    changes = [f"the run {file} changed" for file in common_files if current_hashes[file] != stored_hashes[file]]
    changes += [f"the run {file} is missing" for file in stored_hashes if file not in current_hashes]
    changes += [f"the run {file} is new" for file in current_hashes if file not in stored_hashes]
    if changes:
        raise build_stale_error(campaign, "is stale: " + "; ".join(changes))


def require_same_comparison(campaign: Campaign, stored: Result, computed: Result) -> None:
    stored = _redact_runs(campaign, stored)
    if has_obsolete_intervals(stored):
        stored, computed = _require_same_verdicts(campaign, stored, computed)
    if differences := describe_differences(_normalize_comparison(stored), _normalize_comparison(computed)):
        raise build_stale_error(campaign, "does not match the recomputed result: " + "; ".join(differences[:5]))


def require_same_leaderboard(suite: Suite, campaigns: Sequence[Campaign], stored: Result, computed: Result) -> None:
    """`campaigns` are the members of `suite`."""
    campaigns_by_name = {campaign.name: campaign for campaign in campaigns}
    try:
        members = [
            _redact_runs(campaigns_by_name[member["campaign"]], member)
            if member["campaign"] in campaigns_by_name
            else member
            for member in stored["campaigns"]
        ]
        stored = stored | {"campaigns": members}
        if has_obsolete_intervals(stored):
            stored, computed = _require_same_verdicts(suite, stored, computed)
        stored = _normalize_leaderboard(stored)
    except KeyError, TypeError:
        raise StaleResultError("the suite's comparison.json is damaged. Run compare again.") from None
    if differences := describe_differences(stored, _normalize_leaderboard(computed)):
        raise build_stale_error(suite, "does not match its campaigns' results: " + "; ".join(differences[:5]))


def build_stale_error(
    owner: Campaign | Suite, cause: str, remedy: str = "If that is expected, run"
) -> StaleResultError:
    return StaleResultError(f"{owner.comparison_path} {cause}. {remedy}: zoobench-duck compare {owner.reference}")


def _require_same_verdicts(owner: Campaign | Suite, stored: Result, computed: Result) -> tuple[Result, Result]:
    """Raise StaleResultError if a verdict of `stored`, of format 1, has changed. Return what is left to compare."""
    is_leaderboard = isinstance(owner, Suite)
    try:
        stored = select_checkable_values(stored, is_leaderboard)
    except msgspec.ValidationError:
        raise build_stale_error(owner, "is damaged", MOVE_REMEDY) from None
    checkable = select_checkable_values(computed, is_leaderboard)
    if changes := describe_changed_verdicts(stored, checkable):
        cause = "has intervals of an earlier kind, and these verdicts no longer hold: " + "; ".join(changes)
        error = build_stale_error(owner, cause, "Correct what you have published, and run")
        raise ChangedVerdictsError(str(error), computed)
    return stored, checkable


def _redact_runs(campaign: Campaign, stored: Result) -> Result:
    """Earlier releases stored local paths in full."""
    models = []
    for model in stored["models"]:
        file, settings = redact_path(model["file"], campaign.directory), redact_settings(model.get("settings"))
        models.append(model | {"file": file, "settings": settings})
    return stored | {"models": models}


def _normalize_comparison(comparison: Result) -> Result:
    """The directory's name and the files that it skips are not part of the result."""
    return {**_index_list(comparison, "models", "name"), "campaign": None, "unread_files": None}


def _normalize_leaderboard(leaderboard: Result) -> Result:
    indexed = _index_list(_index_list(leaderboard, "models", "name"), "campaigns", "campaign")
    campaigns = {name: _normalize_comparison(comparison) for name, comparison in indexed["campaigns"].items()}
    return {**indexed, "title": None, "campaigns": campaigns}


def _index_list(result: Result, list_key: str, name_key: str) -> Result:
    """Replace the list at `list_key` with a dict by `name_key`. Its length is kept, so that a duplicate name shows."""
    items = result[list_key]
    return {**result, list_key: {item[name_key]: item for item in items}, f"number of {list_key}": len(items)}
