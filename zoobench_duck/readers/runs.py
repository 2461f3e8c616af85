"""Open a run's file: a table, JSON Lines, or an Inspect log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.config.settings import Run, normalize_column_name, strip_compression_suffix, to_list
from zoobench_duck.errors import InputError
from zoobench_duck.readers import inspect_logs, json_rows
from zoobench_duck.readers.headers import ColumnRoles, match_column, open_table
from zoobench_duck.readers.input_file import InputFile
from zoobench_duck.readers.inspect_logs import LogHeader
from zoobench_duck.readers.json_rows import to_json_path
from zoobench_duck.readers.samples import Sample, sample_json_lines, sample_table
from zoobench_duck.readers.sources import Source, prepare_source
from zoobench_duck.readers.streams import MAX_RUN_ROW_COUNT

SAMPLE_PATHS = {
    "epoch": ("$.epoch",),
    "response": ("$.output.completion",),
    "message": ("$.output.choices[0].message.content",),
    "choices": ("$.choices",),
    "target": ("$.target",),
    "error": ("$.error",),
}
SAMPLE_ROW_COUNT = 100
LARGE_SAMPLE_KEYS = ("input", "messages", "events", "attachments")
"""The keys of a sample that contain its images. They are dropped unless a column's path refers to them."""
PREDICTION_COLUMN_PATTERN = re.compile(
    r"(model_|llm_|raw_)?(pred|prediction|predicted|output|completion|generation|generated|reply|guess)s?"
    r"(_answer|_label|_text|_class|_choice)?|(model|llm|extracted)_(answer|response|label|text)|(filtered_)?resps"
)


@dataclass(frozen=True)
class OpenedRun:
    run: Run
    """The run's settings, merged with a log's date, settings and extraction rule."""
    source: Source
    log: LogHeader | None = None
    has_response_column: bool = False
    other_cells: Sample = field(default_factory=dict)
    """Both are set only if `columns.answer` is not. They show where the model's answers are if "answer" is the key."""


def open_run(run: Run, path: Path, temporary_path: Path) -> OpenedRun:
    suffix = strip_compression_suffix(path.name).suffix.lower()
    try:
        if suffix in (".jsonl", ".ndjson"):
            return _open_json_run(run, json_rows.convert_json_lines(path, temporary_path))
        if suffix == ".eval":
            with inspect_logs.open_eval_log(path) as (header, samples):
                return _open_log_run(run, path, header, samples, temporary_path)
        if suffix == ".json":
            content = json_rows.read_document(path)
            if isinstance(content, list):
                return _open_json_run(run, json_rows.write_objects(path, content, temporary_path))
            header = msgspec.convert(content, LogHeader)
            return _open_log_run(run, path, header, content.get("samples") or [], temporary_path)
    except inspect_logs.LOG_ERRORS:
        raise InputError(
            f"{path}: this is not a complete Inspect log or a JSON list of objects in UTF-8."
            " Save it again; JSON Lines must have the extension .jsonl."
        ) from None
    explicit_names = run.columns.explicit_names + run.filter_columns
    file = open_table(
        path,
        _build_column_roles(run),
        _list_required_columns(run),
        sheet_names=to_list(run.sheets),
        explicit_names=explicit_names,
    )
    other_columns = _list_alternative_answer_columns(run, file)
    source = prepare_source(file, temporary_path, MAX_RUN_ROW_COUNT)
    other_cells = sample_table(file, other_columns, SAMPLE_ROW_COUNT)
    return OpenedRun(run, source, has_response_column=_has_undeclared_response(run, file), other_cells=other_cells)


def _build_column_roles(run: Run) -> ColumnRoles:
    columns = run.columns
    return {
        "subject": columns.subjects,
        "answer": columns.answer or "answer",
        "response": "response" if columns.response is None else columns.response,
        "epoch": columns.epoch,
        "filter_values": run.filter_columns,
    }


def _list_required_columns(run: Run) -> list[str]:
    return list(
        dict.fromkeys([*run.columns.list_required_names(), run.columns.answer or "answer", *run.filter_columns])
    )


def _has_undeclared_response(run: Run, file: InputFile) -> bool:
    return not run.columns.answer and run.columns.response is None and file.has_columns("response")


def _list_alternative_answer_columns(run: Run, file: InputFile) -> list[str]:
    """Return the columns other than "answer" that could hold the model's answers, unless `columns.answer` is set.

    Many harnesses store the target under "answer", and the model's answer in another column. Raise InputError if a
    column's name matches PREDICTION_COLUMN_PATTERN.
    """
    if run.columns.answer:
        return []
    known_columns = {
        normalize_column_name(name)
        for name in (*_list_required_columns(run), run.columns.epoch, run.columns.response or "", "target")
    }
    other_columns = [name for name in file.header if normalize_column_name(name) not in known_columns]
    for name in other_columns:
        if PREDICTION_COLUMN_PATTERN.fullmatch(normalize_column_name(name)):
            raise InputError(
                f'{file.path}: the run has both "{name}" and "answer", so "answer" may be the answer key. Under'
                f' [[runs]], specify the model\'s column: columns = {{ answer = "{name}" }},'
                ' or { answer = "answer" }.'
            )
    return other_columns


def _open_json_run(run: Run, source: Source) -> OpenedRun:
    file = source.file
    for name in _list_required_columns(run):
        if not name.startswith("$") and not file.has_columns(name):
            raise InputError(
                f'{file.path}: no object has the key "{name}". Keys found: {", ".join(file.header[:40])}.'
                ' Specify a key or a JSON path under [[runs]], as in columns = { answer = "$.output.label" }.'
            )
    paths = {}
    explicit_names = run.columns.explicit_names + run.filter_columns
    for role, names in _build_column_roles(run).items():
        if names:
            keys = [
                match_column(file, name, name in explicit_names) if file.has_columns(name) else name
                for name in to_list(names)
            ]
            paths[role] = tuple(map(to_json_path, keys))
    other_cells = sample_json_lines(source, _list_alternative_answer_columns(run, file), SAMPLE_ROW_COUNT)
    source = replace(source, file=replace(file, columns=paths))
    return OpenedRun(run, source, has_response_column=_has_undeclared_response(run, file), other_cells=other_cells)


def _open_log_run(run: Run, path: Path, header: LogHeader, samples: Iterable[Any], temporary_path: Path) -> OpenedRun:
    if not header.is_complete:
        cause = "some samples are invalidated" if header.invalidated else f'its status is "{header.status}"'
        raise InputError(
            f"{path}: this log is incomplete, since {cause}. To complete it, run:"
            f" inspect eval-retry {path} --log-dir {path.parent}"
        )
    paths = _build_sample_paths(run)
    extract = run.extract or header.task_metadata.get("extract")
    if extract:
        paths.pop("scores", None)
    _reject_leaking_scorers(path, header, paths)
    used_keys = {_get_first_key(json_path) for role_paths in paths.values() for json_path in role_paths}
    unused_keys = [key for key in LARGE_SAMPLE_KEYS if key not in used_keys]
    source = json_rows.write_objects(path, (_omit_keys(sample, unused_keys) for sample in samples), temporary_path)
    run = msgspec.structs.replace(
        run, date=run.date or header.eval.created.date(), settings=header.settings | run.settings, extract=extract
    )
    return OpenedRun(run, replace(source, file=replace(source.file, columns=paths)), header)


def _build_sample_paths(run: Run) -> dict[str, tuple[str, ...]]:
    """Return each role's JSON paths in an Inspect sample. Default column names map to the standard fields."""
    columns = run.columns
    paths: dict[str, tuple[str, ...]] = dict(SAMPLE_PATHS)
    paths["subject"] = tuple("$.id" if name == "subject_id" else to_json_path(name) for name in columns.subjects)
    paths["filter_values"] = tuple(map(to_json_path, run.filter_columns))
    if columns.response and columns.response != "response":
        paths["response"] = (to_json_path(columns.response),)
    if columns.answer and columns.answer != "answer":
        paths["answer"] = (to_json_path(columns.answer),)
    else:
        paths["scores"] = ("$.scores",)
    return paths


def _reject_leaking_scorers(path: Path, header: LogHeader, paths: dict[str, tuple[str, ...]]) -> None:
    (answer_path,) = paths.get("answer", ("",))
    for scorer in header.eval.scorers or ():
        if scorer.leaks_target and (
            "scores" in paths or ("scores" in answer_path and scorer.short_name in answer_path)
        ):
            raise InputError(
                f"{path}: its scorer {scorer.short_name} stores whichever of several candidates matches the target,"
                " so a wrong model could score 100%. List the file under [[runs]] with its own pattern, such as"
                " extract = 'ANSWER: (.+)'."
            )


def _get_first_key(path: str) -> str:
    """Return the first key of the JSON path `path`: messages for $.messages[0].content."""
    return next(iter(re.findall(r"\w+", path)), "")


def _omit_keys(sample: Any, keys: list[str]) -> Any:
    return {key: value for key, value in sample.items() if key not in keys} if isinstance(sample, dict) else sample
