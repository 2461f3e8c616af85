"""Render the campaign page and the methodology note. `data` is built by commands/report.py."""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from markupsafe import Markup

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.methods import HUMAN_BASELINES
from zoobench_duck.config.public_paths import is_local_path, redact_path
from zoobench_duck.config.settings import to_list
from zoobench_duck.errors import InputError
from zoobench_duck.output import comparison, descriptions, rendering, verdicts
from zoobench_duck.output.page_images import CopyImage, exceeds_embedding_limit, resolve_images
from zoobench_duck.readers import images
from zoobench_duck.storage.atomic import open_atomic_path, write_file_atomically
from zoobench_duck.storage.manifest import MANIFEST_FILE
from zoobench_duck.storage.output_directory import open_output_directory

SITE_MARK = "zoobench-duck: a page of a site"
"""Identifies a campaign's page in a site that has no manifest."""


@dataclass(frozen=True)
class Document:
    text: str
    warnings: list[str] = field(default_factory=list)


def render_document(campaign: Campaign, data: dict[str, Any], output_format: str) -> Document:
    """Render the page ("html"), with all its images embedded, or the note ("md")."""
    return render_page(campaign, data) if output_format == "html" else render_note(campaign, data)


def write_document(campaign: Campaign, data: dict[str, Any], output_format: str, path: Path) -> list[str]:
    """Write the page or the note to `path`, and return warnings. Images too large to embed go to STEM-images/."""
    image_directory = path.with_name(f"{path.stem}-images")
    has_copies = (image_directory / MANIFEST_FILE).exists()
    is_stream = path.exists() and not path.is_file()
    if (
        output_format != "html"
        or is_stream
        or not (has_copies or exceeds_embedding_limit(campaign.directory, _list_image_names(data)))
    ):
        document = render_document(campaign, data, output_format)
        write_file_atomically(path, document.text.encode())
        return document.warnings
    if image_directory.is_symlink():
        raise InputError(
            f"{image_directory} is a symbolic link, and the page's images would be written through it."
            " Move or delete the link."
        )
    with open_atomic_path(path) as temporary_path, open_output_directory(image_directory, "page_images") as output:

        def copy_image(name: str, content: bytes) -> str:
            output.stage_file(name, content)
            return f"./{quote(image_directory.name)}/{name}"

        document = render_page(campaign, data, copy_image)
        temporary_path.write_bytes(document.text.encode())
        output.commit_files(campaign.settings.synthetic, campaign.results_directory)
    return document.warnings


def render_note(campaign: Campaign, data: dict[str, Any]) -> Document:
    context = _build_context(campaign, data)
    markdown_table = Markup(context["table"].format_markdown_rows())
    return Document(rendering.render_markdown("note.md", context | {"markdown_table": markdown_table}))


def render_page(
    campaign: Campaign, data: dict[str, Any], copy_image: CopyImage | None = None, suite_title: str | None = None
) -> Document:
    """Render the campaign page. If `suite_title` is set, the page links to the index of the suite's site."""
    ranked_rows = comparison.list_ranked_rows(data["comparison"])
    scorers = [{key: row[key] for key in ("key", "name", "is_model")} for row in ranked_rows]
    scorers = [scorer for scorer in scorers if scorer["is_model"] or scorer["key"] in HUMAN_BASELINES]
    page_images = resolve_images(campaign.directory, _list_image_names(data), copy_image)
    local_paths = [name for name in _list_image_names(data) if is_local_path(name) and not images.is_url(name)]
    public_names = {name: redact_path(name, campaign.directory) for name in local_paths}
    script_data = {
        "measure": campaign.method.measure,
        "has_targets": campaign.method.has_targets,
        "has_independent_targets": campaign.method.has_independent_targets,
        "scorers": scorers,
        "confusion": data["confusion"],
        "subjects": _rename_images(data["subject_cards"], public_names),
        "images": {public_names.get(name, name): url for name, url in page_images.urls.items()},
        "media_urls": page_images.media_urls,
    }
    context = _build_context(campaign, data) | {
        "title": campaign.title,
        "is_synthetic": campaign.settings.synthetic,
        "suite_title": suite_title,
        "site_mark": SITE_MARK,
        "ranked_rows": ranked_rows,
        "row_kinds": comparison.list_row_kinds(ranked_rows),
        "scorers": scorers,
        "class_sizes": _get_group_sizes(data["class_accuracy"], "target"),
        "class_scores": {(row["scorer"], row["target"]): row for row in data["class_accuracy"]},
        "subgroup_sizes": _get_group_sizes(data["subgroups"], "subgroup"),
        "subgroup_scores": {(row["name"], row["subgroup"]): row for row in data["subgroups"]},
        "script_json": Markup(msgspec.json.encode(script_data).decode().replace("<", "\\u003c")),
    }
    warnings = []
    if page_images.unusable_names:
        warnings.append(descriptions.describe_unusable_images(page_images.unusable_names, campaign.directory))
    return Document(rendering.render_html("page.html", context, ["cards.js", "view.js"]), warnings)


def _list_image_names(data: dict[str, Any]) -> list[str]:
    return [row["name"] for row in data["images"]]


def _rename_images(subject_cards: msgspec.Raw, new_names: dict[str, str]) -> object:
    if not new_names:
        return subject_cards
    cards = msgspec.json.decode(subject_cards)
    return [card | {"images": [new_names.get(name, name) for name in card["images"]]} for card in cards]


def _build_context(campaign: Campaign, data: dict[str, Any]) -> dict[str, Any]:
    comparison_result = data["comparison"]
    describe_notices = partial(comparison.describe_comparison_notices, campaign, comparison_result)
    context = {
        **data,
        "campaign": campaign,
        "settings": campaign.settings,
        "method": campaign.method,
        "table": comparison.build_comparison_table(campaign, comparison_result),
        "table_notes": comparison.build_table_notes(comparison_result),
        "has_ranks": comparison.has_ranks(comparison_result),
        "headline": verdicts.build_headline(campaign.method, comparison_result),
        "sample_size_notes": verdicts.describe_required_sample_sizes(comparison_result),
        "weighting_notes": [verdicts.describe_weighted_plurality(row) for row in data["weighted"]],
        "important_notices": describe_notices(could_change_verdict=True),
        "other_notices": describe_notices(could_change_verdict=False)
        + comparison.describe_unread_files(comparison_result),
        "describe_run": comparison.describe_run,
        "no_curve_reason": comparison_result["facts"]["no_curve_reason"],
        "to_list": to_list,
    }
    # Both formats share one plain-text methodology, and each escapes all of it.
    methodology_text = rendering.render_plain_text("methodology.txt", context)
    return {**context, "methodology": [_split_paragraphs(section) for section in methodology_text.split("\n## ")[1:]]}


def _split_paragraphs(text: str) -> list[str]:
    return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]


def _get_group_sizes(rows: list[dict[str, Any]], key: str) -> dict[str, int]:
    """Return the subject count of each class or subgroup in the column `key`, in natural sort order."""
    sizes = {row[key]: row["n_subjects"] for row in rows}
    return {name: sizes[name] for name in sorted(sizes, key=_build_natural_sort_key)}


def _build_natural_sort_key(label: str) -> str:
    """Return a key for `label` that sorts 9 before 10."""
    return re.sub(r"\d+", lambda match: match[0].zfill(20), label.casefold())
