"""The schema of campaign.toml. docs/campaign-file.md describes each setting."""

import re
from datetime import UTC, datetime, time
from datetime import date as Day
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from zoobench_duck.config.methods import METHODS
from zoobench_duck.config.scopes import DESCRIPTION, LOCAL_FILE, NOT_SCORED, POOL_ONLY, ROW_SELECTION
from zoobench_duck.config.scorers import SCORERS

CellValue = str | int | float | bool
PositiveInt = Annotated[int, Meta(ge=1, le=10**9)]
StringOrList = str | Annotated[list[str], Meta(min_length=1)]
SelectionRule = Literal["min_votes", "unique_plurality", "max_excluded_share"]
PRIVATE_COLUMN_PATTERN = re.compile(
    r"(user|login|volunteer|annotator|rater|worker|anon|e_?mail|ip)_?(name|id|ip|hash|address)?"
)


def to_list[T](value: T | list[T] | None) -> list[T]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def to_text_list(cells: CellValue | list[CellValue]) -> list[CellValue]:
    """Convert `cells`, a scalar or a list, to a list of strings, so that 0, "0" and ["0"] have one fingerprint."""
    return [cell if isinstance(cell, str) else str(cell).lower() for cell in to_list(cells)]


def normalize_column_name(name: str) -> str:
    """Return `name` in a form that ignores case and word separators, for matching headers."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def strip_compression_suffix(file: str) -> Path:
    """Return `file` without its compression suffix: a.csv.gz becomes a.csv."""
    return Path(re.sub(r"\.(gz|bz2|xz|zst|zip)$", "", file, flags=re.I))


def parse_timestamp(value: object, time_of_day: time) -> datetime:
    """Parse a TOML date or date-time, quoted or not, as a naive UTC datetime. A date gets `time_of_day`."""
    text = str(value)
    try:
        timestamp = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f'"{text}" is not a date. Write it as 2024-03-05') from None
    if len(text) <= len("2024-03-05"):
        return datetime.combine(timestamp, time_of_day)
    return timestamp.astimezone(UTC).replace(tzinfo=None) if timestamp.tzinfo else timestamp


class Section(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    pass


class Columns(Section):
    subject: StringOrList = "subject_id"

    @property
    def subjects(self) -> list[str]:
        return to_list(self.subject)

    @property
    def explicit_names(self) -> list[str]:
        """The column names that the user set, as opposed to the defaults."""
        return [name for names in msgspec.to_builtins(self).values() for name in to_list(names)]

    def list_required_names(self, *roles: str) -> list[str]:
        """Return the columns that a file must have: the subject's, those in `roles`, and any that the user renamed."""
        renamed_roles = [role for role in msgspec.to_builtins(self) if role != "subject"]
        names = [name for role in (*roles, *renamed_roles) for name in to_list(getattr(self, role))]
        return self.subjects + [name for name in names if name]


class VoteColumns(Columns):
    choice: str = "choice"
    volunteer: str = "volunteer"
    id: str = "vote_id"
    anonymous: str = ""


class TargetColumns(Columns):
    target: str = "target"
    image: Annotated[StringOrList, NOT_SCORED] = "image"
    subgroup: Annotated[str, NOT_SCORED] = ""
    cluster: str = ""


class RunColumns(Columns):
    answer: str | None = None
    """Defaults to the column "answer", unless that column may be the answer key."""
    response: str | None = None
    epoch: str = "epoch"


class FilteredSection(Section):
    keep: dict[str, CellValue | list[CellValue]] = {}
    drop: dict[str, CellValue | list[CellValue]] = {}
    sheets: Annotated[StringOrList | None, ROW_SELECTION] = None

    @property
    def filter_columns(self) -> list[str]:
        return [*self.keep, *self.drop]

    @property
    def filters(self) -> list[dict[str, Any]]:
        """Each keep or drop setting as a SQL parameter, in the order of `filter_columns`."""
        keep_filters = [{"name": name, "is_keep": True, "spellings": cells} for name, cells in self.keep.items()]
        drop_filters = [{"name": name, "is_keep": False, "spellings": cells} for name, cells in self.drop.items()]
        return keep_filters + drop_filters

    def __post_init__(self) -> None:
        self.sheets = to_list(self.sheets) or None
        self.keep = {name: to_text_list(cells) for name, cells in self.keep.items()}
        self.drop = {name: to_text_list(cells) for name, cells in self.drop.items()}


class Versions(Section):
    min: str = "0.0"
    max: str = "999999999.999999999"

    def __post_init__(self) -> None:
        for key, version in (("min", self.min), ("max", self.max)):
            if not re.fullmatch(r"\d{1,9}\.\d{1,9}", version):
                raise ValueError(f'{key} must be two numbers in quotes, such as "12.10", got "{version}"')


class Votes(FilteredSection, kw_only=True):
    file: Annotated[StringOrList, LOCAL_FILE]
    workflow: PositiveInt | Annotated[str, Meta(pattern=r"^[1-9]\d{0,8}$")] | None = None
    task: str | None = None
    shortcut: StringOrList | None = None
    ignore_shortcut: StringOrList | None = None
    exclude: CellValue | list[CellValue] = []
    questions: StringOrList | None = None
    repeats: Literal["keep", "first"] | None = None
    """Defaults to "keep", but must be set if repeat votes change a baseline materially."""
    fixed_panel: bool = False
    """Whether the claim is about these volunteers only, so that who volunteered adds no variance."""
    versions: Versions | None = None
    since: Any = None
    until: Any = None
    live_only: bool | None = None
    """Defaults to False, but must be set if votes before launch change a baseline materially."""
    exclude_volunteers: Annotated[str | None, LOCAL_FILE] = None
    columns: VoteColumns = field(default_factory=VoteColumns)

    @property
    def tasks(self) -> list[str]:
        """The task, followed by its shortcuts."""
        return to_list(self.task) + to_list(self.shortcut)

    def __post_init__(self) -> None:
        self.workflow = self.workflow and int(self.workflow)
        self.since = self.since and parse_timestamp(self.since, time.min)
        self.until = self.until and parse_timestamp(self.until, time.max)
        super().__post_init__()
        self.exclude = to_text_list(self.exclude)
        self.shortcut = to_list(self.shortcut) or None
        self.ignore_shortcut = to_list(self.ignore_shortcut) or None
        self.questions = to_list(self.questions) or None
        files = to_list(self.file)
        if duplicates := [file for file in files if files.count(file) > 1]:
            raise ValueError(f'file lists "{duplicates[0]}" more than once. List it once')
        if self.task and (self.filter_columns or self.columns != VoteColumns()):
            raise ValueError("columns, keep and drop apply only to a plain table. Remove them, or remove task")
        for name in ("workflow", "shortcut", "ignore_shortcut", "questions", "versions", "since", "until", "live_only"):
            if getattr(self, name) and not self.task:
                raise ValueError(f"{name} applies only to a raw export. Add task, or filter a plain table with keep")


class Provenance(Section):
    source: str | None = None
    notes: str | None = None


class Targets(FilteredSection):
    file: Annotated[str | None, LOCAL_FILE] = None
    gold_standard: bool = False
    metadata_key: str | None = None
    columns: TargetColumns = field(default_factory=TargetColumns)
    unvoted: Literal["error", "drop"] = "error"
    source: Annotated[str | None, DESCRIPTION] = None
    notes: Annotated[str | None, DESCRIPTION] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gold_standard and (self.file or self.metadata_key or self.filter_columns):
            raise ValueError(
                "gold_standard takes the targets from the votes. Remove it, or remove file, metadata_key, keep and drop"
            )
        for role in ("subgroup", "cluster"):
            if getattr(self.columns, role) and self.kind != "listed":
                raise ValueError(f"columns.{role} names a column of a targets file. Set file, or remove it")

    @property
    def kind(self) -> str:
        """The subdirectory of sql/staging/targets_from/ that reads these targets."""
        if self.gold_standard:
            return "gold"
        if self.metadata_key:
            return "metadata"
        return "listed" if self.file else "unlisted"


class Run(FilteredSection, kw_only=True):
    name: str = ""
    file: str
    columns: RunColumns = field(default_factory=RunColumns)
    extract: str | None = None
    missing: Literal["error", "wrong"] = "error"
    date: Day | None = None
    settings: dict[str, Any] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name = self.name or self.stem

    @property
    def stem(self) -> str:
        return strip_compression_suffix(self.file).stem


class Scoring(Section):
    name: str = "exact"
    steps: Annotated[int, Meta(ge=0, le=10**6)] = 1
    scale: list[CellValue] = []
    separator: Annotated[str, Meta(min_length=1)] | None = None

    def __post_init__(self) -> None:
        if self.name not in SCORERS:
            raise ValueError(f'name must be one of {", ".join(SCORERS)}, got "{self.name}"')
        scorer = SCORERS[self.name]
        # msgspec detects a default by identity, and only then omits it from the fingerprint.
        self.name = scorer.name
        self.scale = to_text_list(self.scale)
        if scorer.takes_scale and (len(self.scale) < 2 or len(set(self.scale)) < len(self.scale)):
            raise ValueError(
                f'{self.name} requires a scale of two or more distinct labels in order, as in scale = ["1", "2", "3"],'
                f" got {msgspec.json.encode(self.scale).decode()}"
            )
        if not scorer.takes_scale and (self.scale or self.steps != 1):
            raise ValueError(f'scale and steps do not apply to {self.name}. Remove them, or set name = "within"')
        if self.separator and not scorer.takes_sets:
            raise ValueError(
                f'separator does not apply to {self.name}. Remove it, or set name = "same_set" or "overlap"'
            )


class Prompt(Section):
    question: str | None = None
    tutorial: Annotated[str | None, LOCAL_FILE] = None
    field_guide: Annotated[str | None, LOCAL_FILE] = None


class Download(Section):
    url: Annotated[str, Meta(pattern="^https?://")]
    sha256: Annotated[str, Meta(pattern="^[0-9a-fA-F]{64}$")]


class Selection(Section):
    size: PositiveInt | None = None
    seed: int = 1
    strata: str | None = None
    quota: Literal["equal", "proportional"] | dict[str, Annotated[int, Meta(ge=0, le=10**9)]] = "equal"
    min_votes: PositiveInt | None = None
    unique_plurality: bool = False
    max_excluded_share: Annotated[float, Meta(gt=0, le=1)] | None = None
    waive_for_replacements: list[SelectionRule] = []
    review: Annotated[str | None, POOL_ONLY] = None
    blind: Annotated[bool, DESCRIPTION] = True
    subjects: Annotated[str | None, LOCAL_FILE] = None

    def __post_init__(self) -> None:
        if isinstance(self.quota, dict):
            quota_sum = sum(self.quota.values())
            if not self.strata:
                raise ValueError("named quotas require strata. Set strata, or remove quota")
            if self.size not in (None, quota_sum):
                raise ValueError(f"named quotas must sum to size = {self.size}, got {quota_sum}. Correct quota or size")
            self.size = quota_sum


class Settings(Section, kw_only=True):
    title: Annotated[str, DESCRIPTION] = ""
    synthetic: Annotated[bool, DESCRIPTION] = False
    method: Literal["direct_target", "leave_one_out", "consensus_target"] = "direct_target"
    min_consensus: Annotated[float, Meta(ge=0, lt=1)] | None = None
    public_columns: Annotated[StringOrList | None, NOT_SCORED] = None
    votes: Votes
    targets: Targets = field(default_factory=Targets)
    imitates: Annotated[Provenance | None, DESCRIPTION] = None
    scorer: Scoring = field(default_factory=Scoring)
    labels: dict[str, CellValue | list[CellValue]] = {}
    prompt: Annotated[Prompt, NOT_SCORED] = field(default_factory=Prompt)
    runs: Annotated[list[Run], LOCAL_FILE] = []
    downloads: Annotated[dict[str, Download], LOCAL_FILE] = {}
    selection: Annotated[Selection | None, NOT_SCORED] = None

    def __post_init__(self) -> None:
        method = METHODS[self.method]
        if method.derives_targets != (self.min_consensus is not None):
            raise ValueError('method = "consensus_target" and min_consensus require each other. Set both or neither')
        if self.targets.kind in ("gold", "metadata") and not (self.votes.task or self.targets.file):
            raise ValueError("[targets] gold_standard and metadata_key require a raw export. Set [votes] task")
        if self.targets.kind == "gold" and not method.has_independent_targets:
            raise ValueError(f'method = "{self.method}" does not use gold-mode targets. Remove gold_standard')
        self.labels = {label: to_text_list(spellings) for label, spellings in self.labels.items()}
        for label in self.scorer.scale:
            if self.labels and label not in self.labels:
                raise ValueError(
                    f'[scorer] scale has "{label}", which is not in [labels]. Use the same spelling in both'
                )
        published_columns = (
            self.votes.filter_columns + self.targets.filter_columns + to_list(self.targets.columns.subgroup or None)
        )
        if self.selection:
            published_columns += to_list(self.selection.strata)
        for name in published_columns:
            key = normalize_column_name(name)
            if PRIVATE_COLUMN_PATTERN.fullmatch(key) or key == normalize_column_name(self.votes.columns.volunteer):
                raise ValueError(
                    f"keep, drop, strata or a subgroup on {name} would publish the logins. Exclude volunteers with"
                    " [votes] exclude_volunteers, and put an expert's labels in a separate file"
                )
        for name in self.downloads:
            if re.search(r"^[/\\]|:|(^|[/\\])\.\.([/\\]|$)|^\W*$", name):
                raise ValueError(
                    f'the download "{name}" is not a path inside the campaign directory. Use a plain file name'
                )
