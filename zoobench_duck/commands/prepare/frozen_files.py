"""The data files of a frozen campaign, each with the settings that read it."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.public_paths import is_local_path
from zoobench_duck.config.scopes import select_settings
from zoobench_duck.config.settings import normalize_column_name
from zoobench_duck.errors import InputError
from zoobench_duck.output.image_metadata import PublicImage, read_public_image
from zoobench_duck.output.rows import encode_csv
from zoobench_duck.readers.guides import GuideImage, read_guide
from zoobench_duck.readers.images import find_local_image, is_url
from zoobench_duck.results.frozen import TARGETS_FILE
from zoobench_duck.session.campaign_session import CampaignSession, Row
from zoobench_duck.storage.limits import MAX_TEXT_BYTES, read_bounded

EXPORT_FILE = "classifications.csv"
VOTE_TABLE_FILE = "votes.csv"
EXCLUDED_VOLUNTEERS_FILE = "team.txt"


@dataclass(frozen=True)
class FrozenSection:
    """A section of campaign.toml, and the content of the files that it names."""

    settings: dict[str, Any]
    files: dict[str, bytes]
    images: dict[str, PublicImage] = field(default_factory=dict)
    unusable_images: Sequence[str] = ()
    """Image names that are neither a URL nor an image file in the pool."""


def freeze_votes(session: CampaignSession) -> FrozenSection:
    """Return the cohort's rows in the pool's layout, so that the same settings read them."""
    rules = session.campaign.settings.votes
    name = EXPORT_FILE if rules.task else VOTE_TABLE_FILE
    settings = {"file": name, **select_settings("frozen", rules), "repeats": rules.repeats or "keep"}
    if not rules.live_only:  # a frozen campaign needs no decision, and earlier releases did not write the setting
        settings.pop("live_only", None)
    rows = session.fetch_table("frozen_votes")
    if rules.task and not any(row["metadata"] for row in rows):
        rows = [{name: cell for name, cell in row.items() if name != "metadata"} for row in rows]
    if not rules.task:
        rows = _restore_column_names(session, rows)
        settings.get("columns", {}).pop("anonymous", None)  # such votes now name nobody
    files = {name: _encode_rows(rows)}
    if rules.exclude_volunteers:
        settings["exclude_volunteers"] = EXCLUDED_VOLUNTEERS_FILE
        files[EXCLUDED_VOLUNTEERS_FILE] = (
            "\n".join(row["name"] for row in session.fetch_table("frozen_excluded_volunteers")).encode() + b"\n"
        )
    if rules.questions:
        settings["questions"] = [row["question"] for row in session.fetch_table("frozen_questions")] or rules.questions
    if rules.exclude:
        settings["exclude"] = [row["spelling"] for row in session.fetch_table("frozen_exclusions")]
    return FrozenSection(settings, files)


def _restore_column_names(session: CampaignSession, rows: list[Row]) -> list[Row]:
    rules, targets = session.campaign.settings.votes, session.campaign.settings.targets
    roles = {role for file in session.vote_files for role in file.columns}
    names = {}
    if "id" in roles:
        names["id"] = rules.columns.id
    if "volunteer" in roles:
        names["volunteer"] = rules.columns.volunteer
    # One table held both, as a public release does.
    if targets.file == rules.file and rows[0]["target"] and targets.columns.target not in rules.filter_columns:
        names["target"] = targets.columns.target
    names["choice"] = rules.columns.choice
    renamed_rows = []
    for row in rows:
        cells = dict(zip(rules.filter_columns, row["filter_cells"], strict=True))
        cells |= zip(rules.columns.subjects, row["subject_cells"], strict=True)
        cells |= {name: row[key] for key, name in names.items()}
        renamed_rows.append(cells)
    return renamed_rows


def freeze_targets(session: CampaignSession) -> FrozenSection:
    """Return the targets, with a copy of each image that is a file in the pool's directory."""
    pool = session.campaign
    columns = pool.settings.targets.columns
    cohort = session.fetch_table("cohort")
    images, unusable_images = {}, []
    for row in cohort:
        image_names = []
        for name in row["images"]:
            if (path := find_local_image(pool.directory, name)) and (image := read_public_image(path)):
                image_names.append(_get_relative_name(pool, path))
                images[image_names[-1]] = image
            elif is_url(name):
                image_names.append(name)
            else:
                unusable_images.append(name)
        row["image"] = json.dumps(image_names, ensure_ascii=False) if len(image_names) > 1 else "".join(image_names)
    names = {"subject_id": columns.subjects[0] if len(columns.subjects) == 1 else "subject_id"}
    if pool.method.has_independent_targets:
        names["target"] = columns.target
    if columns.subgroup:
        names["subgroup"] = columns.subgroup
    if any(row["image"] for row in cohort):
        names["image"] = _choose_unused_name("image", [columns.subgroup])
    if any(row["cluster"] for row in cohort):  # its cells are numbers, in place of the pool's names
        names["cluster"] = _choose_unused_name(columns.cluster, [*names.values(), "image"])
    files = {TARGETS_FILE: _encode_rows([{name: row[key] for key, name in names.items()} for row in cohort])}
    renamed_columns = {
        key.removesuffix("_id"): name for key, name in names.items() if name != key or key in ("subgroup", "cluster")
    }
    return FrozenSection({"file": TARGETS_FILE, "columns": renamed_columns}, files, images, unusable_images)


def _choose_unused_name(name: str, used_names: Iterable[str]) -> str:
    """Return `name`, with a suffix if one of `used_names` has it, so that two roles never share a column."""
    used_keys = set(map(normalize_column_name, used_names))
    while normalize_column_name(name) in used_keys:
        name += "_value"
    return name


def freeze_prompt(pool: Campaign) -> FrozenSection:
    """Return the question, with copies of the tutorial, the field guide and their images."""
    settings = select_settings("frozen", pool.settings.prompt)
    files, images = {}, {}
    for key in ("tutorial", "field_guide"):
        if name := getattr(pool.settings.prompt, key):
            guide = read_guide(pool.directory, name)
            settings[key] = _get_relative_name(pool, guide.path)
            files[settings[key]] = read_bounded(guide.path, MAX_TEXT_BYTES)
            for part in guide.parts:
                if isinstance(part, GuideImage) and isinstance(part.source, Path):
                    images[_get_relative_name(pool, part.source)] = _read_guide_image(
                        pool, guide.path, part.source, part.raw_source
                    )
    return FrozenSection(settings, files, images)


def _read_guide_image(pool: Campaign, guide_path: Path, path: Path, written_path: str) -> PublicImage:
    if is_local_path(os.path.normpath(Path(_get_relative_name(pool, guide_path)).parent / written_path)):
        raise InputError(
            f"{guide_path}: {written_path} is absolute or leaves the pool directory, and would be published."
            f" Write it as {Path(os.path.relpath(path, guide_path.parent)).as_posix()}."
        )
    if not (image := read_public_image(path)):
        raise InputError(
            f"{guide_path}: {written_path} is not a PNG, JPEG, GIF, WebP or SVG image."
            " Convert it to one of those formats."
        )
    return image


def _get_relative_name(pool: Campaign, path: Path) -> str:
    return path.relative_to(pool.directory.resolve()).as_posix()


def _encode_rows(rows: list[Row]) -> bytes:
    """Settings may spell one column in two ways. It is written once."""
    header = list({normalize_column_name(name): name for name in rows[0]}.values())
    lines = [header]
    for row in rows:
        lines.append([row[name] for name in header])
    return encode_csv(lines)
