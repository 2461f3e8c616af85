"""Write a drawn cohort as a small, self-contained campaign that can be published."""

import dataclasses
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.commands.prepare import frozen_files
from zoobench_duck.commands.prepare.frozen_directory import has_frozen_campaign, merge_settings
from zoobench_duck.commands.sessions import compute_unstored_baselines
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign, load_campaign
from zoobench_duck.config.draw import COHORT_FILE, DRAW_FILE, Draw
from zoobench_duck.config.scopes import select_settings
from zoobench_duck.errors import InputError
from zoobench_duck.output import descriptions, terminal
from zoobench_duck.output.image_metadata import PublicImage
from zoobench_duck.output.toml import format_toml
from zoobench_duck.readers.images import find_local_image
from zoobench_duck.results.baselines import get_target_provenance
from zoobench_duck.results.frozen import EDIT_REMEDY, HEADER_COMMENT, flatten_settings
from zoobench_duck.results.ownership import require_replaceable_result
from zoobench_duck.results.stored_json import Result
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.database_ownership import get_wal_path, require_replaceable_database
from zoobench_duck.session.loading import load_inputs
from zoobench_duck.storage.atomic import encode_json
from zoobench_duck.storage.manifest import hash_file
from zoobench_duck.storage.output_directory import OutputDirectory

BASELINES_FILE = "baselines.json"


def freeze_cohort(pool: CampaignSession, output: OutputDirectory, draw: Draw, cohort_file: bytes, replace: bool) -> str:
    """Compute the frozen campaign in a temporary directory, and commit it to `output` if it matches the pool."""
    load_inputs(pool, "frozen_votes")
    votes, targets, prompt = (
        frozen_files.freeze_votes(pool),
        frozen_files.freeze_targets(pool),
        frozen_files.freeze_prompt(pool.campaign),
    )
    settings = _build_settings(pool.campaign, votes, targets, prompt)
    staging_directory = pool.temporary_directory / "frozen"
    staging_directory.mkdir()
    for name, content in (votes.files | targets.files).items():
        (staging_directory / name).write_bytes(content)
    result = _compute_staged_result(pool, staging_directory, output.path, settings)
    if result is None and (labels := pool.fetch_table("frozen_labels")):
        settings["labels"] = {row["label"]: [] for row in labels}
        result = _compute_staged_result(pool, staging_directory, output.path, settings)
    if result is None:
        raise InputError(
            "the cohort cannot be frozen: its vote counts would differ from those in the pool. Declare the classes"
            f" under [labels] in {pool.campaign.directory / CAMPAIGN_FILE}, and remove any keep or drop on vote ids."
        )

    images = prompt.images | targets.images
    files = {DRAW_FILE: encode_json(_record_images(draw, images)), COHORT_FILE: cohort_file}
    files |= prompt.files | votes.files | targets.files | {name: image.content for name, image in images.items()}
    for name, content in files.items():
        output.stage_file(name, content)
    is_frozen = has_frozen_campaign(output)
    generated_settings = flatten_settings(load_campaign(staging_directory).settings)
    if is_frozen and (output.path / CAMPAIGN_FILE).exists():
        merged = merge_settings(
            output, (staging_directory / CAMPAIGN_FILE).read_text(encoding="utf-8"), generated_settings
        )
        (staging_directory / CAMPAIGN_FILE).write_bytes(merged)
        result["provenance"] |= get_target_provenance(load_campaign(staging_directory))
        output.adopt_file(CAMPAIGN_FILE, needs_backup=not output.manifest)
        if not output.manifest:
            _adopt_guides(output, prompt)
            _adopt_rejected_images(pool, output)
    output.stage_file(CAMPAIGN_FILE, (staging_directory / CAMPAIGN_FILE).read_bytes(), is_listed=False)

    changes = output.list_changes(EDIT_REMEDY if is_frozen else "")
    if is_frozen and changes and not replace:
        raise InputError(
            f"{output.path} contains a frozen campaign that differs in {', '.join(changes[:5])}."
            " Set --out to another directory, or add --replace."
        )
    if changes or not (output.path / BASELINES_FILE).exists():
        _stage_result(pool, output, result, own_directory=output.path if is_frozen else None)
    pool.versions.require_unchanged()
    messages = output.commit_files(draw.synthetic, pool.campaign.results_directory, generated_settings)
    status = "Frozen" if changes else "Frozen already, and unchanged"
    lines = [f"{status}: {output.path}, {result['n_subjects']:,} subjects.", *messages]
    if targets.unusable_images:
        lines.append(descriptions.describe_unusable_images(targets.unusable_images, pool.campaign.directory))
    return terminal.wrap_paragraphs(*lines) + f"\nNext: zoobench-duck compute {output.path}"


def _build_settings(
    pool: Campaign,
    votes: frozen_files.FrozenSection,
    targets: frozen_files.FrozenSection,
    prompt: frozen_files.FrozenSection,
) -> dict[str, Any]:
    settings = select_settings("frozen", pool.settings)
    if settings.get("title") == pool.name:  # init's default, which names only the pool's directory
        del settings["title"]
    settings["votes"] = votes.settings
    settings["targets"] = targets.settings | {key: value for key, value in get_target_provenance(pool).items() if value}
    settings["prompt"] = prompt.settings
    return settings


def _record_images(draw: Draw, images: dict[str, PublicImage]) -> Draw:
    hashes = {name: sha256(image.content).hexdigest() for name, image in images.items()}
    originals = {name: image.original_hash for name, image in images.items() if image.original_hash}
    return msgspec.structs.replace(draw, images=hashes, original_images=originals)


def _adopt_guides(output: OutputDirectory, prompt: frozen_files.FrozenSection) -> None:
    """Without a manifest, a guide is ours if both the pool and the frozen campaign name it."""
    frozen_prompt = load_campaign(output.path).settings.prompt
    for name in prompt.files.keys() & {frozen_prompt.tutorial, frozen_prompt.field_guide}:
        output.adopt_file(name, needs_backup=True)


def _adopt_rejected_images(pool: CampaignSession, output: OutputDirectory) -> None:
    """Releases without manifests left these behind. One is ours if it has the path and the bytes of the pool's."""
    for row in pool.fetch_table("rejected_images"):
        if path := find_local_image(pool.campaign.directory, row["image"]):
            name = path.relative_to(pool.campaign.directory.resolve()).as_posix()
            if hash_file(output.path / name) == hash_file(path):
                output.adopt_file(name)


def _stage_result(pool: CampaignSession, output: OutputDirectory, result: Result, own_directory: Path | None) -> None:
    """Stage baselines.json, and the deletion of campaign.duckdb, whose tables would no longer match it."""
    database = output.path / "campaign.duckdb"
    require_replaceable_result(output.path / BASELINES_FILE, result, own_directory)
    require_replaceable_database(pool, database)
    for name in (BASELINES_FILE, database.name, get_wal_path(database).name):
        output.adopt_file(name)
    output.stage_file(BASELINES_FILE, encode_json(result), is_listed=False)


def _compute_staged_result(
    pool: CampaignSession, staging_directory: Path, directory: Path, settings: dict[str, Any]
) -> Result | None:
    """Write `settings` to `staging_directory` and compute it. Return None if its tallies differ from the pool's."""
    (staging_directory / CAMPAIGN_FILE).write_bytes(format_toml(settings, {"": [HEADER_COMMENT]}).encode())
    try:
        campaign = dataclasses.replace(load_campaign(staging_directory), name=directory.resolve().name)
        votes, pool_votes = campaign.settings.votes, pool.campaign.settings.votes
        votes.repeats, votes.live_only = pool_votes.repeats, pool_votes.live_only  # if one is unset, a check may stop
        with CampaignSession(
            campaign, dataclasses.replace(pool.options, uses_cache=False, checks_privacy=False), "freeze"
        ) as frozen:
            result = compute_unstored_baselines(frozen)
            return result if _has_same_tallies(pool, frozen) else None
    except InputError as error:
        cause = str(error).replace(str(staging_directory / CAMPAIGN_FILE), str(pool.campaign.directory / CAMPAIGN_FILE))
        raise InputError(f"the cohort cannot be frozen: {cause.replace(f'{staging_directory}/', 'its ')}") from None


def _has_same_tallies(pool: CampaignSession, frozen: CampaignSession) -> bool:
    cohort_ids = [row["subject_id"] for row in pool.fetch_table("cohort")]
    pool.bind_json("tallied_subjects", cohort_ids)
    frozen.bind_json("tallied_subjects", cohort_ids)
    pool.bind_json("tally_differences", frozen.fetch_table("vote_tallies"))
    return not pool.fetch_table("tally_differences")
