"""Write a suite's site: an index with the leaderboard, and each campaign's page in a directory of its name."""

import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.errors import InputError
from zoobench_duck.output import charts, rendering, report, verdicts
from zoobench_duck.output.comparison import list_human_baselines, list_ranked_rows, list_row_kinds
from zoobench_duck.output.leaderboard import build_leaderboard_table
from zoobench_duck.storage.limits import MAX_RESULT_BYTES, read_bounded
from zoobench_duck.storage.output_directory import OutputDirectory, open_output_directory

Json = dict[str, Any]
INDEX_FILE = "index.html"
IMAGE_DIRECTORY = "page-images"


def require_site_directory(path: Path) -> None:
    if path.is_file() or path.suffix.lower() in (".html", ".md"):
        raise InputError(
            f"{path}: a suite's report is a site, so specify a directory. For its table alone, use compare."
        )


def write_site(
    directory: Path, leaderboard: Json, pages: list[tuple[Campaign, Json]], backup_parent: Path
) -> list[str]:
    """Replace the site in `directory`, deleting the pages and images that it no longer has. Return warnings."""
    warnings = []
    with open_output_directory(directory, "site") as output:
        if not output.manifest:
            _adopt_legacy_site(output)
        for campaign, data in pages:
            document = report.render_page(
                campaign, data, partial(_copy_image, output, campaign.name), leaderboard["title"]
            )
            output.stage_file(f"{campaign.name}/{INDEX_FILE}", document.text.encode())
            warnings += document.warnings
        output.stage_file(INDEX_FILE, _render_index([campaign for campaign, _ in pages], leaderboard).encode())
        return warnings + output.commit_files(leaderboard["synthetic"], backup_parent)


def _copy_image(output: OutputDirectory, campaign_name: str, file_name: str, content: bytes) -> str:
    output.stage_file(f"{campaign_name}/{IMAGE_DIRECTORY}/{file_name}", content)
    return f"./{IMAGE_DIRECTORY}/{file_name}"


def _adopt_legacy_site(output: OutputDirectory) -> None:
    """Adopt a site from before manifests: the index, the pages that it links to, and the images that they show."""
    index_page = _read_page(output.path / INDEX_FILE)
    if b'<section id="leaderboard">' not in index_page:
        return
    for quoted_name in re.findall(rb'<h2><a href="\./([^/"]+)/index\.html">', index_page):
        campaign_name = unquote(quoted_name)
        if campaign_name == ".." or Path(campaign_name).name != campaign_name:
            continue
        page = _read_page(output.path / campaign_name / INDEX_FILE)
        if f'<meta name="generator" content="{report.SITE_MARK}">'.encode() in page:
            output.adopt_file(INDEX_FILE, needs_backup=True)
            output.adopt_file(f"{campaign_name}/{INDEX_FILE}", needs_backup=True)
            for image in re.findall(rb'":"\./(page-images/\w+\.\w+)"', page):
                output.adopt_file(f"{campaign_name}/{image.decode()}", needs_backup=True)


def _read_page(path: Path) -> bytes:
    return read_bounded(path, MAX_RESULT_BYTES) if path.is_file() else b""


def _render_index(campaigns: list[Campaign], leaderboard: Json) -> str:
    members = [
        {
            "campaign": campaign,
            "comparison": comparison,
            "url": f"./{quote(campaign.name)}/{INDEX_FILE}",
            "headline": verdicts.build_headline(campaign.method, comparison),
            "models": _list_models_with_differences(comparison),
        }
        for campaign, comparison in zip(campaigns, leaderboard["campaigns"], strict=True)
    ]
    baseline_names = list_human_baselines(leaderboard)
    models = [
        model
        for comparison in (leaderboard, *leaderboard["campaigns"])
        for model in _list_models_with_differences(comparison)
    ]
    bounds = [model["versus"][name][bound] for model in models for name in baseline_names for bound in ("low", "high")]
    context = {
        "title": leaderboard["title"],
        "is_synthetic": leaderboard["synthetic"],
        "leaderboard": leaderboard,
        "table": build_leaderboard_table(campaigns, leaderboard, is_suite_first=True),
        "row_kinds": list_row_kinds(list_ranked_rows(leaderboard)),
        "header_urls": {
            column_index: member["url"] for column_index, member in enumerate(members, 2 + len(baseline_names))
        },
        "members": members,
        "complete_models": _list_models_with_differences(leaderboard),
        "baseline_names": baseline_names,
        "domain": charts.compute_domain([0, *bounds], minimum=-1),  # one scale for all the charts
    }
    return rendering.render_html("index.html", context)


def _list_models_with_differences(comparison: Json) -> list[Json]:
    return [row for row in list_ranked_rows(comparison) if row.get("versus")]
