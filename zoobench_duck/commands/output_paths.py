"""The path that -o names: which format it implies, and whether it is safe to write."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from zoobench_duck.config.campaign import CAMPAIGN_FILE, SUITE_FILE, Campaign, load_campaign
from zoobench_duck.config.draw import COHORT_FILE, DRAW_FILE
from zoobench_duck.config.settings import to_list
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import InputError, UsageError
from zoobench_duck.readers import images
from zoobench_duck.storage.manifest import MANIFEST_FILE, find_owner

RESULT_FILES = ("baselines.json", "comparison.json", "campaign.duckdb")
FORMATS_BY_SUFFIX = {
    ".txt": "table",
    ".csv": "csv",
    ".json": "json",
    ".html": "html",
    ".md": "md",
    ".tex": "tex",
}


def resolve_output_format(formats: Sequence[str], requested_format: str | None, path: Path | None) -> str:
    """Return `requested_format` or else the one that the suffix of `path` implies. It must be among `formats`."""
    suffix = path.suffix.lower() if path else ""
    output_format = requested_format or (FORMATS_BY_SUFFIX.get(suffix) if suffix else "table")
    if output_format is None or output_format not in formats:
        suffixes = " or ".join(suffix for suffix, name in FORMATS_BY_SUFFIX.items() if name in formats)
        raise UsageError(
            f"{path or '-o'}: specify a file with the extension {suffixes} or, on the command line, pass --format."
        )
    return output_format


def require_safe_output(campaign_or_suite: Campaign | Suite, path: Path) -> None:
    """Raise InputError if writing to `path` would destroy an input, or a file that another command maintains."""
    resolved = path.resolve()
    kind = "suite" if isinstance(campaign_or_suite, Suite) else "campaign"
    campaigns = (
        campaign_or_suite.list_valid_campaigns() if isinstance(campaign_or_suite, Suite) else [campaign_or_suite]
    )
    protected_paths = [
        campaign_or_suite.comparison_path,
        *(path for campaign in campaigns for path in _list_protected_paths(campaign)),
    ]
    is_image = resolved.suffix.lower() in images.IMAGE_SUFFIXES and resolved.exists()
    if any(_is_same_file(resolved, protected_path) for protected_path in protected_paths) or (
        is_image and any(resolved.is_relative_to(campaign.directory.resolve()) for campaign in campaigns)
    ):
        raise InputError(f"{path} is an input or a result of the {kind}. Choose another output path.")
    has_settings = any((resolved.parent / name).exists() for name in (CAMPAIGN_FILE, SUITE_FILE))
    is_reserved = has_settings and resolved.name in (CAMPAIGN_FILE, SUITE_FILE, DRAW_FILE, COHORT_FILE, *RESULT_FILES)
    if is_reserved or _is_input_of_enclosing_campaign(resolved):
        raise InputError(f"{path} is an input or a result of a campaign or suite. Choose another output path.")
    if resolved.name in RESULT_FILES and resolved.exists() and (resolved.parent / "campaign.duckdb").exists():
        raise InputError(f"{path} is a result that compute or compare saved. Choose another output path.")
    if owner := find_owner(path):
        raise InputError(
            f"{path} is listed in {owner / MANIFEST_FILE}, so another command maintains it. Choose another output path."
        )


def _is_input_of_enclosing_campaign(resolved: Path) -> bool:
    for directory in resolved.parents:
        if resolved.exists() and (directory / CAMPAIGN_FILE).is_file():
            with suppress(InputError):  # its settings have an error
                return any(
                    _is_same_file(resolved, protected_path)
                    for protected_path in _list_protected_paths(load_campaign(directory))
                )
    return False


def _list_protected_paths(campaign: Campaign) -> Iterator[Path]:
    settings = campaign.settings
    names = [CAMPAIGN_FILE, DRAW_FILE, COHORT_FILE, *to_list(settings.votes.file), *settings.downloads]
    names += to_list(settings.votes.exclude_volunteers) + to_list(settings.targets.file)
    names += [run.file for run in settings.runs]
    names += to_list(settings.prompt.tutorial) + to_list(settings.prompt.field_guide)
    if settings.selection:
        names += to_list(settings.selection.subjects)
    yield from (campaign.review_sheet_path, *campaign.runs_directory.glob("*"))
    yield from (campaign.results_directory / name for name in RESULT_FILES)
    yield from (
        directory / name for directory in (campaign.directory, campaign.default_results_directory) for name in names
    )


def _is_same_file(resolved: Path, other: Path) -> bool:
    """On a case-insensitive file system, two spellings of a path are one file."""
    with suppress(OSError):
        return resolved.samefile(other)
    return resolved == other.resolve()
