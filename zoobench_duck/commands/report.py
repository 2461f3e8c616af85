"""`report`: write a campaign's page or methodology note, or a suite's site."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zoobench_duck.commands.output_paths import require_safe_output, resolve_output_format
from zoobench_duck.commands.sessions import load_runs_or_cache, open_verified_session
from zoobench_duck.commands.suite_jobs import run_for_each_campaign
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite
from zoobench_duck.errors import UsageError
from zoobench_duck.extract.leaderboard import build_leaderboard
from zoobench_duck.extract.report import build_note_data, build_page_data
from zoobench_duck.options import Options
from zoobench_duck.output import formatting, site, terminal
from zoobench_duck.output.report import render_document, write_document
from zoobench_duck.results.frozen import require_images_unchanged


@dataclass(frozen=True)
class ReportResult:
    text: str
    """Where the report was written or, if no path was given, the report itself."""
    warnings: list[str]


def write_report(
    campaign_or_suite: Campaign | Suite, options: Options, path: Path | None, output_format: str | None = None
) -> ReportResult:
    """`output_format` is "html" or "md". By default it follows the suffix of `path`."""
    if isinstance(campaign_or_suite, Suite):
        return _write_site(campaign_or_suite, options, path, output_format)
    campaign = campaign_or_suite
    if path and path.is_dir():
        raise UsageError(f"{path} is a directory. Specify a file with the extension .html or .md.")
    output_format = resolve_output_format(["html", "md"], output_format, path)
    if not path:
        document = render_document(campaign, _build_report_data(campaign, options, output_format), output_format)
        return ReportResult(document.text.rstrip("\n"), document.warnings)
    require_safe_output(campaign, path)
    warnings = write_document(campaign, _build_report_data(campaign, options, output_format), output_format, path)
    return ReportResult(f"{terminal.format_heading(campaign)}\nWrote {path}", warnings)


def _build_report_data(campaign: Campaign, options: Options, output_format: str = "html") -> dict[str, Any]:
    require_images_unchanged(campaign)
    with open_verified_session(campaign, options) as (session, baselines):
        load_runs_or_cache(session)
        return build_page_data(session, baselines) if output_format == "html" else build_note_data(session, baselines)


def _write_site(suite: Suite, options: Options, directory: Path | None, output_format: str | None) -> ReportResult:
    if not directory or output_format == "md":
        raise UsageError("a suite's report is a site, so set -o to a directory. For its table alone, use compare.")
    site.require_site_directory(directory)
    pages = run_for_each_campaign(suite, options, _build_report_data).require_success()
    leaderboard = build_leaderboard(suite, [(campaign, data["comparison"]) for campaign, data in pages])
    warnings = site.write_site(directory, leaderboard, pages, suite.results_directory)
    lines = [formatting.SYNTHETIC_NOTICE] if leaderboard["synthetic"] else []
    return ReportResult("\n".join([*lines, f"Wrote {directory / site.INDEX_FILE}"]), warnings)
