"""Write a campaign.toml for the user's own files."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.commands.init.findings import build_campaign, inspect_votes
from zoobench_duck.commands.init.questions import AskFunction, Question, write_answer
from zoobench_duck.commands.sessions import open_session
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign, load_campaign
from zoobench_duck.config.scopes import select_settings
from zoobench_duck.config.settings import Provenance, TargetColumns, Targets, VoteColumns, normalize_column_name
from zoobench_duck.errors import ColumnMappingError, InputError
from zoobench_duck.extract.notices import fetch_notices
from zoobench_duck.options import Options
from zoobench_duck.output import notices, terminal
from zoobench_duck.output.formatting import sanitize_lines
from zoobench_duck.output.toml import format_setting, format_toml, wrap_comment
from zoobench_duck.readers.headers import open_table, read_header
from zoobench_duck.session.inputs import WORK_STATUS_COLUMN, detect_platform_columns
from zoobench_duck.storage.atomic import write_file_atomically

SettingsDict = dict[str, Any]
"""Settings in the structure of campaign.toml."""
PROMPT_COMMENTS = [
    "What the Inspect task asks a model:",
    "[prompt]",
    format_setting("question", "What does the picture show?"),
]
SELECTION_COMMENTS = ["To draw a cohort with prepare:", "[selection]", format_setting("size", 100)]


@dataclass(frozen=True)
class InitRequest:
    directory: Path
    votes: tuple[Path, ...]
    targets: Path | None
    like: Campaign | None
    vote_rules: SettingsDict
    """The settings of [votes] that command-line options give."""
    columns: dict[str, str]
    gold_targets: bool
    metadata_key: str | None
    scorer: str | None


def create_campaign(request: InitRequest, options: Options, ask: AskFunction) -> str:
    """Write campaign.toml, and return the report to print."""
    path = request.directory / CAMPAIGN_FILE
    if path.exists():
        raise InputError(f"{path} exists already, and init never overwrites. Choose another directory.")
    for file in (*request.votes, request.targets):
        if file and not file.is_file():
            raise InputError(f"{file}: no such file. Check the path.")
    raw_settings = select_settings("like", request.like.settings) if request.like else {}
    if request.scorer:
        raw_settings["scorer"] = {"name": request.scorer}
    try:
        raw_settings["votes"] = _build_votes_section(raw_settings.get("votes", {}), request)
        raw_settings["targets"] = _build_targets_section(raw_settings.get("targets", {}), request)
        if "cluster" in request.columns and "columns" not in raw_settings["targets"]:
            raise InputError(
                f"--column cluster={request.columns['cluster']} needs a table of targets that has that column."
                " Give one with --targets."
            )
        findings = inspect_votes(raw_settings, options)
    except ColumnMappingError as error:
        raise ColumnMappingError(error.message_start, "specify the column with --column ROLE=NAME") from None
    raw_settings["votes"] |= findings.settings
    unanswered = _ask_questions(findings.questions, raw_settings["votes"], ask)
    for section in (raw_settings["votes"], raw_settings["targets"]):
        if "file" in section:
            section["file"] = _make_relative(section["file"], request.directory)
    build_campaign(raw_settings)  # raises InputError if the settings conflict
    comments = {
        "": ["Paths are relative to this file. A line that starts with # has no effect."],
        "votes": _build_votes_comments(raw_settings["votes"], unanswered),
        "targets": findings.suggested_cluster + _build_targets_comments(raw_settings, request.like),
        "prompt": [] if raw_settings.get("prompt") else PROMPT_COMMENTS,
        "selection": [] if "selection" in raw_settings else SELECTION_COMMENTS,
        "scorer": [] if raw_settings.get("scorer") else findings.suggested_scorer,
        "labels": [] if "labels" in raw_settings else findings.suggested_labels,
    }
    write_file_atomically(
        path, format_toml({"title": request.directory.resolve().name, **raw_settings}, comments).encode()
    )
    defaults = terminal.wrap_paragraphs(*(_describe_default(question) for question in unanswered))
    return terminal.join_sections(
        *findings.text, defaults, f"Wrote {path}.", _describe_next_step(load_campaign(request.directory), options)
    )


def _ask_questions(questions: list[Question], votes: SettingsDict, ask: AskFunction) -> list[Question]:
    """Write each answer into `votes`. Return the questions that `ask` left unanswered."""
    unanswered = []
    for question in questions:
        if answer := ask(question):
            write_answer(votes, answer)
        else:
            unanswered.append(question)
    return unanswered


def _describe_default(question: Question) -> str:
    if not question.default:
        return f"{question.text} Choose in {CAMPAIGN_FILE}."
    return (
        f"{question.text} {question.default.meaning} while {question.default.key} is not set in {CAMPAIGN_FILE}."
        " If that moves a baseline by over one point, you will have to set it."
    )


def _describe_next_step(campaign: Campaign, options: Options) -> str:
    """Build the campaign's tables, so that any error that would stop `compute` is reported now."""
    if campaign.lacks_targets:
        scoring_hint = "It has no targets yet, so there is nothing to score. Its comments say where they can come from."
        if campaign.settings.selection:
            scoring_hint = f"It has no targets yet. Next: zoobench-duck prepare {campaign.reference} --out DIRECTORY"
        consensus_command = f'zoobench-duck query {campaign.reference} "from consensus" -o labels.csv'
        return f"For each subject's consensus label, run: {consensus_command}\n{scoring_hint}"
    try:
        with open_session(campaign, options) as session:
            campaign_notices = fetch_notices(session, "notices")
    except InputError as error:
        return "One thing is left to settle before it can be computed:\n" + sanitize_lines(error)
    important_notices = notices.select_notices(campaign_notices, could_change_verdict=True)
    return terminal.join_sections(
        terminal.wrap_paragraphs(*notices.describe_notices(campaign, important_notices, with_advice=True)),
        f"Next: zoobench-duck compute {campaign.reference}",
    )


def _build_votes_comments(votes: SettingsDict, unanswered: list[Question]) -> list[str]:
    lines = []
    if not any(answer.key == "repeats" for question in unanswered for answer in question.answers):
        lines += ['With repeats = "keep" every vote counts; with "first", only a volunteer\'s first on each subject.']
    if "exclude" not in votes:
        lines += ["Choices to remove before scoring:", format_setting("exclude", ["Image processing error"])]
    return lines + [line for question in unanswered for line in question.format_comments()]


def _has_columns(path: Path, names: list[str]) -> bool:
    return read_header(path, names).has_columns(*names)


def _make_relative(files: str | list[str], directory: Path) -> Any:
    if isinstance(files, list):
        return [_make_relative(file, directory) for file in files]
    file, directory = Path(files).absolute(), directory.resolve()
    if file.parts[:2] != directory.parts[:2]:  # the two are unlikely to move together
        return file.as_posix()
    return Path(os.path.relpath(file.parent.resolve() / file.name, directory)).as_posix()


def _build_votes_section(rules: SettingsDict, request: InitRequest) -> SettingsDict:
    """Return [votes]. For an export, its task is None until one is chosen."""
    files = [str(path) for path in request.votes]
    votes = {"file": files[0] if len(files) == 1 else files, **rules, **request.vote_rules}
    column_names = {role: name for role, name in request.columns.items() if role in VoteColumns.__struct_fields__}
    first_file = request.votes[0]
    if not request.like and not column_names and _has_columns(first_file, ["classification_id", "annotations"]):
        votes.setdefault("task", None)
    elif not request.like and "task" not in votes:
        column_names = detect_platform_columns(first_file, column_names.get("choice", "choice")) | column_names
    is_status_filtered = normalize_column_name(WORK_STATUS_COLUMN) in map(
        normalize_column_name, [*votes.get("keep", {}), *votes.get("drop", {})]
    )
    if "task" not in votes and not is_status_filtered and _has_columns(first_file, [WORK_STATUS_COLUMN]):
        votes["drop"] = votes.get("drop", {}) | {WORK_STATUS_COLUMN: ["Rejected"]}
    if column_names:
        votes["columns"] = votes.get("columns", {}) | column_names
    return votes


def _build_targets_section(rules: SettingsDict, request: InitRequest) -> SettingsDict:
    if request.gold_targets or request.metadata_key:
        targets: SettingsDict = (
            {"gold_standard": True} if request.gold_targets else {"metadata_key": request.metadata_key}
        )
        if request.targets:
            targets["file"] = str(request.targets)
        return targets
    rules = dict(rules)
    column_names = {role: name for role, name in request.columns.items() if role in TargetColumns.__struct_fields__}
    vote_style_columns = rules.pop("columns", {}) | column_names
    default_subject_columns = {role: name for role, name in column_names.items() if role != "subject"}
    if not request.targets and len(request.votes) > 1:
        return rules
    path = request.targets or request.votes[0]  # a public release has the targets beside the votes
    for columns in (vote_style_columns, default_subject_columns):
        if _has_columns(path, _list_required_target_columns(columns)):
            rules.pop("gold_standard", None)
            rules.pop("metadata_key", None)
            vote_sheets = request.vote_rules.get("sheets", [])
            if (
                not request.targets
                and vote_sheets
                and read_header(path, _list_required_target_columns(columns)).ambiguous_sheets
            ):
                rules["sheets"] = vote_sheets
            return {"file": str(path), **rules, "columns": columns}
    if request.targets:
        open_table(
            path, {}, _list_required_target_columns(vote_style_columns)
        )  # raises InputError, naming the missing column
    return rules


def _list_required_target_columns(columns: SettingsDict) -> list[str]:
    return msgspec.convert(columns, TargetColumns).list_required_names("target")


def _build_targets_comments(raw_settings: SettingsDict, like: Campaign | None) -> list[str]:
    lines = []
    if build_campaign(raw_settings).settings.targets.kind == "unlisted":
        lines += ["Choose where the targets come from: a table of subject_id and target,"]
        lines += [format_setting("file", "targets.csv")]
        if "task" in raw_settings["votes"]:
            lines += ["the export's gold-mode votes,", format_setting("gold_standard", True)]
            lines += ["a key of the subjects' metadata,", format_setting("metadata_key", "#Label")]
        lines += ["or an expert's review, for which add [selection] with a size and run prepare."]
    if "unvoted" not in raw_settings["targets"]:
        lines += ["A subject left with no vote stops the run. To take it out of every score instead:"]
        lines += [format_setting("unvoted", "drop")]
    provenance: Provenance | Targets | None = None
    if like:
        provenance = like.settings.imitates if like.settings.synthetic else like.settings.targets
    if like and provenance:
        lines += wrap_comment(
            f"The real {like.title} campaign says this of its targets. If it holds for yours, uncomment it."
        )
        lines += [
            format_setting(key, getattr(provenance, key)) for key in ("source", "notes") if getattr(provenance, key)
        ]
    else:
        lines += [
            "Where the targets come from. It is shown with every result.",
            format_setting("source", "Expert review"),
        ]
    return lines
