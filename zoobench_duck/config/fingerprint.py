"""The fingerprint: a SHA-256 of everything that the baselines depend on, and nothing else."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.scopes import select_settings
from zoobench_duck.errors import InputError


@dataclass(frozen=True)
class Fingerprint:
    inputs: dict[str, Any]
    """The object that is hashed."""

    @property
    def value(self) -> str:
        canonical = json.dumps(self.inputs, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()


def compute_fingerprint(campaign: Campaign, hashes: Mapping[Path, str]) -> Fingerprint:
    """Return the fingerprint of `campaign`. `hashes` maps each of its scored files to the file's SHA-256."""
    _require_pinned_hashes(campaign, hashes)
    votes = campaign.settings.votes
    files: dict[str, str | list[str]] = {}
    for role, paths in campaign.list_scored_files().items():
        if len(paths) == 1:
            files[role] = hashes[paths[0]]
        elif paths and votes.repeats == "first" and not votes.columns.id:
            files[role] = [hashes[path] for path in paths]  # their order says which vote came first
        elif paths:
            files[role] = sorted(hashes[path] for path in paths)
    scoring_settings = select_settings("fingerprint", campaign.settings)
    scoring_settings.pop("method", None)  # hashed under a separate key, with its version
    for name, default in (("repeats", "keep"), ("live_only", False)):
        if scoring_settings["votes"].get(name) == default:  # an explicit default must not change the fingerprint
            del scoring_settings["votes"][name]
    method = {"name": campaign.method.name, "version": campaign.method.version}
    return Fingerprint({"method": method, "files": files, "settings": _remove_empty_values(scoring_settings)})


def _require_pinned_hashes(campaign: Campaign, hashes: Mapping[Path, str]) -> None:
    for name, download in campaign.settings.downloads.items():
        for path in (campaign.directory / name, campaign.default_results_directory / name):
            if path in hashes and hashes[path] != download.sha256.lower():
                raise InputError(
                    f"{path} has SHA-256 {hashes[path]}, but [downloads] pins {download.sha256.lower()}."
                    " Move or delete it, then run fetch."
                )


def _remove_empty_values(settings: dict[str, Any]) -> dict[str, Any]:
    """Return `settings` without None values and empty sections, recursively."""
    pruned = {key: _remove_empty_values(value) if isinstance(value, dict) else value for key, value in settings.items()}
    return {key: value for key, value in pruned.items() if value not in (None, {})}
