"""A directory of SQL files: which of them apply, and what each one is.

    NAME.sql, 3_NAME.sql     a query that gives the table NAME
    NAME.view.sql            the same, as a view
    checks/NAME.1_FAULT.sql  a query that runs once NAME is built, and must give no row
    _NAME.sql                a fragment that other files include
    SETTING/VALUE/...        applies only where that setting has that value; so does SETTING/VALUE.sql

A file of `create macro` and `create type` statements runs before all others.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

from zoobench_duck.errors import InputError
from zoobench_duck.runner.templates import extract_first_sentence

MACRO_DEFINITION = re.compile(r"^create (?:macro|type) (\w+)", re.M)


@dataclass(frozen=True)
class Step:
    kind: Literal["table", "view", "check"]
    name: str
    """The table that it creates or checks."""
    file: str


@cache
def read_sql_files(directory: Path) -> dict[str, str]:
    """Return the text of each .sql and .jinja file, by its path within `directory`."""
    paths = sorted(path for path in directory.rglob("*") if path.suffix in (".sql", ".jinja"))
    return {path.relative_to(directory).as_posix(): path.read_text(encoding="utf-8") for path in paths}


class SqlCatalog:
    def __init__(self, texts: Mapping[str, str], alternatives: Mapping[str, str]) -> None:
        self.texts = texts
        self.macro_files: list[str] = []
        self.tables: dict[str, Step] = {}
        self.checks: dict[str, list[Step]] = {}
        self._files_by_definition: dict[str, str] = {}
        for file in sorted(texts, key=lambda file: file.rpartition("/")[::2]):  # a directory's macros come first
            if _is_selected(file, alternatives):
                self._add_file(file)
        for checks in self.checks.values():
            checks.sort(key=lambda check: check.file.rpartition("/")[2])

    def get_comment(self, table: str) -> str:
        return extract_first_sentence(self.texts[self.tables[table].file])

    def is_view(self, table: str) -> bool:
        return self.tables[table].kind == "view"

    def _add_file(self, file: str) -> None:
        parts = file.split("/")
        if definitions := MACRO_DEFINITION.findall(self.texts[file]):
            for name in definitions:
                self._register_name(f"the macro {name}", file)
            self.macro_files.append(file)
        elif parts[0] == "checks":
            name = parts[-1].partition(".")[0]
            self.checks.setdefault(name, []).append(Step("check", name, file))
        else:
            name = re.sub(r"^\d+_", "", parts[-1].partition(".")[0]).lower()
            self._register_name(f"the table {name}", file)
            self.tables[name] = Step("view" if file.endswith(".view.sql") else "table", name, file)

    def _register_name(self, name: str, file: str) -> None:
        """Raise InputError at a second definition: a stray file would otherwise change results silently."""
        if first_file := self._files_by_definition.get(name):
            raise InputError(f"sql/{first_file} and sql/{file} both define {name}. Remove or rename one.")
        self._files_by_definition[name] = file


def _is_selected(file: str, alternatives: Mapping[str, str]) -> bool:
    parts = file.removesuffix(".sql").split("/")
    if not file.endswith(".sql") or parts[-1].startswith(("_", ".")):
        return False
    return all(
        alternatives[directory] == alternative
        for directory, alternative in pairwise(parts)
        if directory in alternatives
    )
