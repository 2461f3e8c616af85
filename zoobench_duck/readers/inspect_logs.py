"""Read an Inspect log's header: its completion status, its answer format and its settings."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import msgspec

from zoobench_duck.config.public_paths import redact_model_name
from zoobench_duck.errors import InputError
from zoobench_duck.readers import json_rows, streams

LOG_ERRORS = (*json_rows.JSON_ERRORS, msgspec.ValidationError, KeyError)
GENERATION_SETTINGS = (
    *("reasoning_effort", "reasoning_tokens", "reasoning_mode", "effort", "verbosity"),
    *("temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty", "seed", "max_tokens", "best_of"),
)
"""The settings that affect the answer. The others configure connections, or can contain headers and API keys."""
UNPUBLISHED_NAME_TERMS = {
    *("key", "apikey", "token", "secret", "password", "pin", "auth", "login", "user", "account", "id", "port"),
    *("connections", "timeout", "retries", "cache", "model"),
}
"""An argument whose name contains one of these terms is private, or does not affect the answer."""
VARIANT_NAME_TERMS = {
    *("reasoning", "effort", "level", "detail", "variant", "style", "mode", "condition", "difficulty", "language"),
    *("prompt", "template", "format", "split", "subset", "tutorial", "guide"),
}
"""A string argument could be a path or an API key.

It is published only if its name contains one of these terms and its value matches PUBLISHABLE_VALUE_PATTERN.
"""
PUBLISHABLE_VALUE_PATTERN = re.compile(r"[A-Za-z][A-Za-z _-]{0,19}\d{0,2}")


class Step(msgspec.Struct):
    solver: str
    params_passed: dict[str, Any] = {}


class Plan(msgspec.Struct):
    steps: list[Step] = []
    config: dict[str, Any] = {}


class Scorer(msgspec.Struct):
    name: str
    options: dict[str, Any] | None = None

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def leaks_target(self) -> bool:
        """Whether the scorer stores, of several candidates in a response, the one that matches the target."""
        options = self.options or {}
        if self.short_name == "match":
            return bool(options.get("numeric")) and options.get("location") == "any"
        try:
            return self.short_name == "pattern" and re.compile(str(options.get("pattern"))).groups > 1
        except re.error:
            return True

    @property
    def expects_letter(self) -> bool:
        return self.short_name == "choice" or (self.options or {}).get("pattern") == "letter"


class Evaluation(msgspec.Struct):
    created: datetime
    model: str
    task_id: str = ""
    task_args: dict[str, Any] = {}
    model_generate_config: dict[str, Any] = {}
    config: dict[str, Any] = {}
    scorers: list[Scorer] | None = None
    metadata: dict[str, Any] | None = None


class LogHeader(msgspec.Struct):
    eval: Evaluation
    plan: Plan = msgspec.field(default_factory=Plan)
    status: str = "started"
    invalidated: bool = False

    @property
    def is_complete(self) -> bool:
        return self.status == "success" and not self.invalidated

    @property
    def is_trial(self) -> bool:
        return any(self.eval.config.get(option) is not None for option in ("limit", "sample_id"))

    @property
    def asks_for_letter(self) -> bool:
        solvers = [step.solver.rpartition("/")[2] for step in self.plan.steps]
        return "multiple_choice" in solvers or any(scorer.expects_letter for scorer in self.eval.scorers or ())

    @property
    def task_metadata(self) -> dict[str, Any]:
        """The metadata that the task zoobench_duck/campaign wrote: its extraction rule and what the prompt included."""
        metadata = (self.eval.metadata or {}).get("zoobench_duck")
        return metadata if isinstance(metadata, dict) else {}

    @property
    def settings(self) -> dict[str, Any]:
        """The run's publishable settings."""
        arguments = dict(self.eval.task_args)
        for step in self.plan.steps:
            arguments |= step.params_passed
        arguments |= self.task_metadata
        settings: dict[str, Any] = {"model": redact_model_name(self.eval.model)}
        settings |= {name: value for name, value in arguments.items() if _is_publishable(name, value)}
        config = self.eval.model_generate_config | self.plan.config | {"epochs": self.eval.config.get("epochs")}
        for name in GENERATION_SETTINGS:
            if config.get(name) is not None:
                settings[name] = config[name]
        if config["epochs"] not in (None, 1):
            settings["epochs"] = config["epochs"]
        return settings | ({"system_message": True} if config.get("system_message") else {})


def _is_publishable(name: str, value: Any) -> bool:
    name_terms = set(re.findall(r"[a-z]+", name.lower()))
    if name_terms & UNPUBLISHED_NAME_TERMS:
        return False
    if isinstance(value, str):
        return bool(name_terms & VARIANT_NAME_TERMS and PUBLISHABLE_VALUE_PATTERN.fullmatch(value))
    return isinstance(value, bool | int | float)


def read_log_header(path: Path) -> LogHeader | None:
    """Return the header of the log at `path`, or None if it is not a valid log. `open_run` reports the cause."""
    try:
        if path.suffix.lower() != ".eval":
            return msgspec.convert(json_rows.read_document(path), LogHeader)
        with open_eval_log(path) as (header, _):
            return header
    except (*LOG_ERRORS, InputError):
        return None


@contextmanager
def open_eval_log(path: Path) -> Iterator[tuple[LogHeader, Iterator[Any]]]:
    """Yield the header of the .eval file at `path`, and an iterator over its samples."""
    with streams.convert_decompression_errors(path), ZipFile(path) as archive:
        member_sizes = {member.filename: member.file_size for member in archive.infolist()}
        sample_names = [name for name in member_sizes if name.startswith("samples/") and name.endswith(".json")]
        header_name = "header.json" if "header.json" in member_sizes else "_journal/start.json"
        sizes = [member_sizes[name] for name in (header_name, *sample_names)]
        max_bytes = streams.compute_decompression_limit(path)
        if max(sizes) > streams.MAX_ROW_BYTES or sum(sizes) > max_bytes:
            raise InputError(
                f"{path} decompresses to over its limit of {max_bytes:,} bytes in total, or {streams.MAX_ROW_BYTES:,}"
                " for the header or one sample. Run the evaluation again with --no-log-images."
            )
        documents = (json_rows.decode_document(path, [archive.read(name)]) for name in (header_name, *sample_names))
        yield msgspec.convert(next(documents), LogHeader), documents
