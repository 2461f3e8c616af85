"""Draw a cohort from a pool, through rounds of review, until it can be frozen."""

from pathlib import Path

import msgspec

from zoobench_duck.commands.prepare import freeze, review
from zoobench_duck.commands.prepare.frozen_directory import has_frozen_campaign, read_earlier_draw
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign
from zoobench_duck.config.draw import COHORT_FILE, DRAW_FILE, Draw, FunnelStep, Pool, StratumCounts
from zoobench_duck.config.settings import Selection, to_list
from zoobench_duck.errors import InputError
from zoobench_duck.extract.notices import list_unmatched_drops
from zoobench_duck.options import Options
from zoobench_duck.output import terminal
from zoobench_duck.output.descriptions import describe_unusable_images
from zoobench_duck.output.formatting import format_count
from zoobench_duck.output.notices import describe_unmatched_drop
from zoobench_duck.output.rows import encode_csv
from zoobench_duck.readers.headers import open_table
from zoobench_duck.readers.images import find_local_image, is_url
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.results.differences import format_value
from zoobench_duck.session.campaign_session import CampaignSession
from zoobench_duck.session.loading import load_files, load_inputs
from zoobench_duck.storage.atomic import encode_json, write_file_atomically
from zoobench_duck.storage.output_directory import open_output_directory

COHORT_COLUMNS = ["subject_id", "stratum", "round", "replaces", "decision", "target", "reason"]
# The settings that round 1 depends on.
DRAW_SETTINGS = ("size", "seed", "strata", "quota", "min_votes", "unique_plurality", "max_excluded_share")


def prepare_cohort(pool: Campaign, directory: Path, replace: bool, options: Options) -> str:
    selection = pool.settings.selection
    if not selection:
        raise InputError(f"{pool.directory / CAMPAIGN_FILE} has no [selection]. Add one, for example with size = 100.")
    if directory.resolve() == pool.directory.resolve():
        raise InputError(f"{directory} is the pool directory. Set --out to another directory.")
    with (
        open_output_directory(directory, "frozen_campaign") as output,
        CampaignSession(pool, options, "prepare") as session,
    ):
        other_inputs = [pool.resolve_input(name) for name in to_list(selection.subjects)]
        session.versions.track_files([*other_inputs, pool.review_sheet_path])
        previous_draw = read_earlier_draw(output)
        if previous_draw:
            _require_same_selection(previous_draw, selection, directory)
        sheet = _open_sheet(pool)
        _bind_selection(session, selection, sheet)
        load_inputs(session, "cohort")
        _draw_subjects(session, directory / COHORT_FILE if previous_draw else None)
        cohort = session.fetch_table("cohort")
        needs_targets = pool.method.has_independent_targets and not all(row["target"] for row in cohort)
        is_reviewed = bool(selection.review or sheet or needs_targets)
        shows_votes = is_reviewed and (not selection.blind or (sheet is not None and sheet.has_columns("votes")))
        draw = Draw(
            format=1,
            synthetic=pool.settings.synthetic,
            selection={key: getattr(selection, key) for key in (*DRAW_SETTINGS, "waive_for_replacements")},
            is_reviewed=is_reviewed,
            is_blind=not shows_votes and (previous_draw is None or previous_draw.is_blind),
            pools=_list_pools(session, previous_draw),
            changed_strata=_list_changed_strata(session),
        )
        cohort_file = _encode_cohort(session)
        pending_count = sum(row["decision"] is None for row in cohort)
        if is_reviewed and pending_count:
            new_subjects = session.fetch_table("review_sheet")
            sheet_content = review.extend_sheet(
                pool.review_sheet_path, sheet, new_subjects, selection.blind, draw.synthetic
            )
            session.versions.require_unchanged()
            messages = []
            if not has_frozen_campaign(output):  # a frozen campaign stays until its replacement is ready
                output.stage_file(DRAW_FILE, encode_json(draw))
                output.stage_file(COHORT_FILE, cohort_file)
                messages = output.commit_files(draw.synthetic, pool.results_directory)
            if new_subjects:
                session.versions.untrack_files([pool.review_sheet_path])  # this edit is ours
                write_file_atomically(pool.review_sheet_path, sheet_content)
            image_names = [name for row in cohort for name in row["images"]]
            status = _describe_pending_review(
                pool.review_sheet_path, pending_count, draw.is_blind, needs_targets, bool(image_names)
            )
            if unusable_images := [
                name for name in image_names if not is_url(name) and not find_local_image(pool.directory, name)
            ]:
                messages.append(describe_unusable_images(unusable_images, pool.directory))
            status = "\n".join([status, *map(terminal.wrap_paragraphs, messages)])
        else:
            status = freeze.freeze_cohort(session, output, draw, cohort_file, replace)
        notices = terminal.wrap_paragraphs(*map(describe_unmatched_drop, list_unmatched_drops(session)))
        return terminal.join_sections(
            terminal.format_heading(pool), _format_funnel(session), _format_strata(session), notices, status
        )


def _require_same_selection(previous_draw: Draw, selection: Selection, directory: Path) -> None:
    for key in DRAW_SETTINGS:
        if previous_draw.selection.get(key) != getattr(selection, key):
            raise InputError(
                f"{directory} was drawn with {key} = {format_value(previous_draw.selection.get(key))}, but [selection]"
                f" now has {key} = {format_value(getattr(selection, key))}. Restore the setting, or start a new draw"
                " in another directory with another review sheet."
            )


def _open_sheet(pool: Campaign) -> InputFile | None:
    path = pool.review_sheet_path
    if not path.exists() and not path.resolve().is_relative_to(pool.directory.resolve()):
        raise InputError(
            f"{path} is outside the pool directory, so prepare will not create it."
            " Set [selection] review to a path inside it."
        )
    return review.open_sheet(path)


def _bind_selection(session: CampaignSession, selection: Selection, sheet: InputFile | None) -> None:
    named_quotas = selection.quota if isinstance(selection.quota, dict) else {}
    quotas = [{"stratum": stratum, "quota": quota} for stratum, quota in named_quotas.items()]
    session.bind_json("selection", {**msgspec.structs.asdict(selection), "named_quotas": quotas})
    if sheet:
        load_files(session, "review_lines", "review", [sheet])
    if selection.subjects:
        roles = {"subject": "subject_id", "locations": "locations"}
        subjects = open_table(session.campaign.resolve_input(selection.subjects), roles, list(roles.values()))
        load_files(session, "subject_export_lines", "subjects", [subjects])


def _draw_subjects(session: CampaignSession, cohort_path: Path | None) -> None:
    """Replace rejected subjects until none is left, so that a finished sheet replays all its rounds."""
    if cohort_path:
        file = open_table(cohort_path, {name: name for name in COHORT_COLUMNS}, COHORT_COLUMNS)
        load_files(session, "cohort_lines", "cohort", [file])
        session.bind_json("previous_draws", session.fetch_table("recorded_cohort"))
    else:
        session.bind_json("previous_draws", session.fetch_table("first_draw"))
    while replacements := session.fetch_table("replacements"):
        session.bind_json("previous_draws", session.fetch_table("drawn") + replacements)


def _list_pools(session: CampaignSession, previous_draw: Draw | None) -> list[Pool]:
    pools = list(previous_draw.pools) if previous_draw else []
    fingerprint = session.compute_fingerprint()
    current_pool = Pool(
        fingerprint.value, fingerprint.inputs, [FunnelStep(**row) for row in session.fetch_table("funnel")]
    )
    if current_pool not in pools:
        pools.append(current_pool)
    return pools


def _encode_cohort(session: CampaignSession) -> bytes:
    rows = [COHORT_COLUMNS]
    for subject in session.fetch_table("drawn"):
        rows.append([subject[name] for name in COHORT_COLUMNS])
    return encode_csv(rows)


def _describe_pending_review(
    sheet: Path, pending_count: int, is_blind: bool, needs_targets: bool, has_images: bool
) -> str:
    kind = "blind" if is_blind else "not blind"
    instruction = "approve or reject under decision"
    if needs_targets:
        instruction += ", and its target"
    lines = [
        f"Awaiting review: {format_count(pending_count, 'subject')} in {sheet} ({kind}).",
        f"For each, write {instruction}. Then run this again.",
    ]
    unused_sheet = sheet.with_suffix(".csv" if sheet.suffix == ".xlsx" else ".xlsx")
    if unused_sheet.exists():
        lines.append(
            f'{unused_sheet.name} is not read. To use it, set review = "{unused_sheet.name}" under [selection].'
        )
    if not has_images:
        lines.append("For image addresses, set [selection] subjects to a subjects export and delete the unused sheet.")
    return terminal.wrap_paragraphs(*lines)


def _format_funnel(session: CampaignSession) -> str:
    pool_row, *rules = session.fetch_table("funnel")
    rows = [(pool_row["meaning"], "", f"{pool_row['n_left']:,}")]
    rows += [(rule["meaning"], f"{rule['n_removed']:,}", f"{rule['n_left']:,}") for rule in rules]
    return terminal.format_table(["Eligibility", "Removed", "Left"], rows)


def _list_changed_strata(session: CampaignSession) -> list[StratumCounts]:
    rows = session.fetch_table("cohort_strata")
    return [msgspec.convert(row, StratumCounts) for row in rows if row["n_drawn"] != row["n_subjects"]]


def _format_strata(session: CampaignSession) -> str:
    headers = {"stratum": "Stratum", "n_subjects": "Subjects", "n_approved": "Approved", "n_rejected": "Rejected"}
    if _list_changed_strata(session):
        headers["n_drawn"] = "At the draw"
    rows = [[row[key] for key in headers] for row in session.fetch_table("cohort_strata")]
    return terminal.format_table(list(headers.values()), rows)
