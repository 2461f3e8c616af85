"""What `verify` prints."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite
from zoobench_duck.output import terminal
from zoobench_duck.output.formatting import format_count, sanitize_line
from zoobench_duck.readers import images


@dataclass(frozen=True)
class Verification:
    baselines: dict[str, Any]
    """As stored or, with `has_obsolete_baselines`, as just computed. It holds no unchecked number."""
    has_obsolete_baselines: bool
    comparison: dict[str, Any] | None
    """As just computed, if one is stored."""
    has_obsolete_comparison: bool
    has_database: bool
    frozen_files: list[str]
    """The files whose hashes were checked."""
    unchecked: list[str]
    """What could not be checked, each with the reason."""


def format_verification(campaign: Campaign, verification: Verification) -> str:
    lines = [terminal.format_heading(campaign)]
    if verification.has_obsolete_baselines:
        lines.append(f"Verified: the scores and counts in {campaign.baselines_path} are what its inputs give.")
        lines.append("Its intervals are of an earlier kind, and were not checked. `compute` replaces them.")
    else:
        lines.append(f"Verified: {campaign.baselines_path} is what its inputs give.")
    if verification.frozen_files:
        image_count = sum(Path(name).suffix.lower() in images.IMAGE_SUFFIXES for name in verification.frozen_files)
        counts = {"image": image_count, "data or text file": len(verification.frozen_files) - image_count}
        files = " and ".join(format_count(count, noun) for noun, count in counts.items() if count)
        lines.append(f"Verified: {files}, unchanged since the campaign was frozen.")
    if verification.comparison:
        runs = format_count(len(verification.comparison["models"]), "run")
        source = f"its inputs give, for {runs}"
        lines.append(_describe_comparison(campaign.comparison_path, source, verification.has_obsolete_comparison))
    else:
        lines.append("No comparison.json holds the runs' hashes, so no run was checked. `compare` saves one.")
    if verification.has_database:
        lines.append(f"Verified: {campaign.database_path} was built from the same inputs.")
    lines += [f"Not checked: {sanitize_line(description)}." for description in verification.unchecked]
    return "\n".join([*lines, verification.baselines["fingerprint"]])


def format_leaderboard_status(suite: Suite, has_leaderboard: bool, is_obsolete: bool) -> str:
    if has_leaderboard:
        return _describe_comparison(suite.comparison_path, "its campaigns give", is_obsolete)
    return "The suite has no comparison.json, so no leaderboard was checked. `compare` saves one."


def _describe_comparison(path: Path, source: str, is_obsolete: bool) -> str:
    if not is_obsolete:
        return f"Verified: {path} is what {source}."
    return (
        f"Verified: the scores, counts and verdicts in {path} are what {source}.\n"
        "Its intervals and worth in volunteers are of an earlier kind, and were not checked. `compare` replaces them."
    )
