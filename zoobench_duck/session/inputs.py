"""Open a campaign's input files, and assign their columns to the roles that the SQL reads."""

from collections.abc import Sequence
from itertools import count, takewhile
from pathlib import Path

from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign
from zoobench_duck.config.settings import Targets, VoteColumns, Votes, normalize_column_name, to_list
from zoobench_duck.errors import InputError
from zoobench_duck.readers.exports import open_export
from zoobench_duck.readers.headers import ColumnRoles, assign_roles, open_table, read_header
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.storage.cache import Cache
from zoobench_duck.storage.hashes import BackgroundHasher, InputVersions
from zoobench_duck.storage.limits import MAX_TEXT_BYTES, read_bounded

WORK_STATUS_COLUMN = "AssignmentStatus"
"""Mechanical Turk's column that says whether work was approved or rejected."""
PLATFORM_COLUMNS = [
    ("volunteer", "user_name"),  # a table made from a Zooniverse export
    ("id", "classification_id"),
    ("volunteer", "WorkerId"),  # Mechanical Turk
    ("id", "AssignmentId"),
    ("volunteer", "annotator"),  # Label Studio
    ("id", "annotation_id"),
]


def detect_platform_columns(path: Path, choice_column: str) -> dict[str, str]:
    """Return the volunteer and id columns of `path` that have a known platform's names instead of ours."""
    header = read_header(path, [choice_column])
    columns: dict[str, str] = {}
    for role, name in PLATFORM_COLUMNS:
        if header.has_columns(name) and not header.has_columns(getattr(VoteColumns(), role)):
            columns.setdefault(role, name)
    return columns


def start_hashing(campaign: Campaign, cache: Cache | None, versions: InputVersions) -> BackgroundHasher:
    return BackgroundHasher(
        [path for paths in campaign.list_scored_files().values() for path in paths], cache, versions
    )


def require_targets(campaign: Campaign) -> None:
    if campaign.lacks_targets:
        raise InputError(
            f"{campaign.directory / CAMPAIGN_FILE} has no targets. Set [targets] file, have an expert assign them with"
            ' prepare, or set method = "leave_one_out". For the volunteers\' own labels, run:'
            f' zoobench-duck query {campaign.reference} "from consensus" -o labels.csv'
        )


def open_vote_files(campaign: Campaign) -> list[InputFile]:
    votes = campaign.settings.votes
    paths = [campaign.resolve_input(name) for name in to_list(votes.file)]
    if votes.task:
        return [open_export(path, _list_filter_columns(votes), to_list(votes.sheets)) for path in paths]
    files = [_open_vote_table(path, votes) for path in paths]
    for file in files:
        if len(files) > 1 and votes.columns.id and "id" not in file.columns:
            raise InputError(
                f"{file.path} has no vote ids, so votes that are also in another file would count twice. Specify the"
                ' column of ids as [votes] columns.id or, if the files do not overlap, set that to "".'
            )
    return files


def _list_filter_columns(votes: Votes) -> list[str]:
    names = []
    if votes.versions:
        names.append("workflow_version")
    if votes.since or votes.until:
        names.append("created_at")
    if votes.live_only:
        names.append("metadata")
    return names


def _open_vote_table(path: Path, votes: Votes) -> InputFile:
    columns = votes.columns
    required_roles = ["choice"]
    if votes.repeats == "first" or votes.exclude_volunteers:
        required_roles += ["volunteer"]
    roles: dict[str, str | list[str]] = {
        "subject": columns.subjects,
        "choice": columns.choice,
        "volunteer": columns.volunteer,
        "id": columns.id,
        "anonymous": columns.anonymous,
        "filter_values": votes.filter_columns,
    }
    if normalize_column_name(WORK_STATUS_COLUMN) not in map(normalize_column_name, votes.filter_columns):
        roles["status"] = WORK_STATUS_COLUMN
    return open_table(
        path,
        roles,
        columns.list_required_names(*required_roles) + votes.filter_columns,
        holds_votes=True,
        sheet_names=to_list(votes.sheets),
        explicit_names=columns.explicit_names + votes.filter_columns,
    )


def open_target_files(campaign: Campaign, is_pool: bool) -> list[InputFile]:
    """Open the files of listed or metadata targets. The other kinds of target come from the votes."""
    targets = campaign.settings.targets
    paths = [campaign.resolve_input(name) for name in to_list(targets.file or campaign.settings.votes.file)]
    if targets.kind == "metadata":
        sheet_names = to_list(targets.sheets if targets.file else campaign.settings.votes.sheets)
        return [_open_metadata_file(path, targets, sheet_names) for path in paths]
    roles = {
        "subject": targets.columns.subjects,
        "image": to_list(targets.columns.image),
        "filter_values": targets.filter_columns,
    }
    roles["subgroup"] = [targets.columns.subgroup]
    roles["cluster"] = [targets.columns.cluster]
    required = targets.columns.list_required_names() + targets.filter_columns
    if campaign.method.has_independent_targets:
        roles["target"] = [targets.columns.target]
        if not is_pool:  # a pool's targets may yet come from the review
            required = targets.columns.list_required_names("target") + targets.filter_columns
    selection = campaign.settings.selection
    if is_pool and selection and selection.strata and selection.strata not in ("target", "plurality"):
        roles["stratum"] = [selection.strata]
        required.append(selection.strata)
    file = read_header(paths[0], required, sheet_names=to_list(targets.sheets))
    if targets.columns.image == "image":  # with image_2 and so on, as on the review sheet
        roles["image"] = ["image", *takewhile(file.has_columns, (f"image_{number}" for number in count(2)))]
    return [assign_roles(file, roles, required, explicit_names=targets.columns.explicit_names + targets.filter_columns)]


def _open_metadata_file(path: Path, targets: Targets, sheet_names: Sequence[str]) -> InputFile:
    file = read_header(path, ["workflow_id"], is_export=True, sheet_names=sheet_names)
    roles: ColumnRoles
    if file.has_columns("subject_data"):
        roles = {"subject": "subject_ids", "subject_data": "subject_data", "workflow": "workflow_id"}
        required = ["subject_ids", "subject_data", "workflow_id"]
    elif file.has_columns("metadata"):
        roles = {"subject": "subject_id", "metadata": "metadata", "locations": "locations", "workflow": "workflow_id"}
        required = ["subject_id", "metadata"]
    else:
        raise InputError(f"{path} has no subject metadata. Use an export, or remove metadata_key.")
    return assign_roles(file, {**roles, "filter_values": targets.filter_columns}, required + targets.filter_columns)


def resolve_excluded_volunteers(campaign: Campaign) -> Path:
    """Return the path that exclude_volunteers names. Raise InputError unless it is UTF-8."""
    path = campaign.resolve_input(campaign.settings.votes.exclude_volunteers or "")
    try:
        read_bounded(path, MAX_TEXT_BYTES).decode()
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8, one login per line.") from None
    return path
