"""What `prepare` finds in its output directory: an earlier draw, and perhaps a frozen campaign with user edits."""

from contextlib import suppress
from typing import Any

import tomlkit

from zoobench_duck.commands.prepare import frozen_files
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign, load_campaign
from zoobench_duck.config.draw import COHORT_FILE, DRAW_FILE, Draw, read_draw
from zoobench_duck.errors import InputError, StaleResultError
from zoobench_duck.results.baselines import read_baselines
from zoobench_duck.results.frozen import TARGETS_FILE, flatten_settings, has_cohort_targets, is_user_setting
from zoobench_duck.storage.manifest import list_changed_files
from zoobench_duck.storage.output_directory import OutputDirectory

DATA_FILE_ROLES = {
    frozen_files.EXPORT_FILE: "votes",
    frozen_files.VOTE_TABLE_FILE: "votes",
    TARGETS_FILE: "targets",
    frozen_files.EXCLUDED_VOLUNTEERS_FILE: "exclude_volunteers",
}
RECORD_FILES = (DRAW_FILE, COHORT_FILE)
UNKNOWN_HASH = "unknown"
"""No file has this hash, so a file that is owned under it counts as edited."""


def read_earlier_draw(output: OutputDirectory) -> Draw | None:
    """Return the draw that `output` records. Without a manifest, adopt the files that go with it."""
    if output.manifest:
        recorded = {name: output.manifest.files.get(name, "") for name in RECORD_FILES}
        if changes := list_changed_files(output.path, recorded):
            name, change = next(iter(changes.items()))
            raise InputError(
                f"{output.path / name} {change}, and it is the record of the draw. Restore it from a copy, or set"
                " --out to another directory. Decisions and targets belong in the pool's review sheet."
            )
        return read_draw(output.path)
    draw = read_draw(output.path) if (output.path / COHORT_FILE).exists() else None
    if not draw:
        for name in (CAMPAIGN_FILE, COHORT_FILE, *DATA_FILE_ROLES):
            if (output.path / name).exists():
                raise InputError(
                    f"{output.path} contains a {name} that prepare did not write. Set --out to another directory."
                )
        return None
    for name in RECORD_FILES:
        output.adopt_file(name, needs_backup=True)
    output.owned_files |= draw.images
    if has_frozen_campaign(output):
        _adopt_data_files(output, load_campaign(output.path))
    return draw


def has_frozen_campaign(output: OutputDirectory) -> bool:
    """If not, the directory holds at most the record of a draw that awaits review."""
    return bool(output.manifest.settings) if output.manifest else (output.path / CAMPAIGN_FILE).exists()


def _adopt_data_files(output: OutputDirectory, frozen: Campaign) -> None:
    """baselines.json has their hashes. `compute` renews those after an edit, so a match is not proof."""
    recorded: dict[str, Any] = {}
    with suppress(StaleResultError):
        recorded = read_baselines(frozen)["inputs"].get("files", {})
    referenced_files = [
        frozen.settings.votes.file,
        frozen.settings.targets.file,
        frozen.settings.votes.exclude_volunteers,
    ]
    for name, role in DATA_FILE_ROLES.items():
        if name in referenced_files and (output.path / name).exists():
            output.adopt_file(name, needs_backup=True)
            if role in recorded:
                output.owned_files[name] = recorded[role]
    if not has_cohort_targets(frozen):
        output.owned_files[TARGETS_FILE] = UNKNOWN_HASH


def merge_settings(output: OutputDirectory, generated_text: str, generated: dict[str, Any]) -> bytes:
    """Return the frozen campaign.toml with the pool's changes applied, and the user's additions and comments kept.

    `generated_text` is the file as the pool gives it now, and `generated` its flattened settings. The manifest has
    those that the pool gave last time, which tells the pool's changes from the user's.
    """
    path = output.path / CAMPAIGN_FILE
    current = flatten_settings(load_campaign(output.path).settings)
    if output.manifest:
        base = output.manifest.settings
    else:
        base = {key: value for key, value in current.items() if key in generated or not is_user_setting(key)}
    differing = [key for key in generated | current if generated.get(key) != current.get(key)]
    pool_changes = [key for key in differing if current.get(key) == base.get(key)]
    user_additions = [key for key in differing if is_user_setting(key) and generated.get(key) == base.get(key)]
    if conflicts := [key for key in differing if key not in (*pool_changes, *user_additions)]:
        raise InputError(
            f"{path} was edited, and freezing again would revert these settings: {', '.join(conflicts[:5])}. Make the"
            " same change in the pool's campaign.toml, or revert it here."
        )
    if not pool_changes:
        return path.read_bytes()
    document: Any = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    source: Any = tomlkit.parse(generated_text)
    for key in pool_changes:
        section, _, name = key.partition(".")
        if not name:
            _copy_setting(source, document, section)
            continue
        _copy_setting(source.get(section, {}), document.setdefault(section, tomlkit.table()), name)
        if not document[section] and section not in source:
            del document[section]
    return tomlkit.dumps(document).encode()


def _copy_setting(source: Any, destination: Any, name: str) -> None:
    if name in source:
        destination[name] = source[name]
    else:
        destination.pop(name, None)
