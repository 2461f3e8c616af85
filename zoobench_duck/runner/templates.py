"""Render a SQL file's Jinja, and find the tables and variables that its SQL refers to."""

import re
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

import jinja2


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Templates:
    """Renders SQL files by path. The macros of each .jinja file are globals in all of them."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    @cached_property
    def _environment(self) -> jinja2.Environment:
        return _create_environment(tuple(self._texts.items()))

    def render(self, file: str, context: Mapping[str, Any]) -> str:
        text = self._texts[file]
        if "{%" in text or "{{" in text:  # most files are plain SQL, and compiling takes time
            text = self._environment.get_template(file).render(context)
        return text.strip()


@cache
def _create_environment(texts: tuple[tuple[str, str], ...]) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(dict(texts)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
    )
    environment.filters.update(identifier=quote_identifier, literal=quote_literal)
    for file, _ in texts:
        if file.endswith(".jinja"):
            for name, value in vars(environment.get_template(file).module).items():
                if isinstance(value, jinja2.runtime.Macro):
                    environment.globals[name] = value
    return environment


def extract_first_sentence(text: str) -> str:
    """Return the first sentence of the comment at the top of `text`."""
    first_paragraph = text.partition("\n\n")[0]
    comment = " ".join(re.findall(r"^-- ?(.*)", first_paragraph, re.M))
    return re.split(r"(?<=\.) (?=[A-Za-z])", comment, maxsplit=1)[0]


@cache
def strip_comments_and_strings(sql: str) -> str:
    return re.sub(r"""'[^']*'|"[^"]*"|--.*""", "", sql).strip()


def list_referenced_names(sql: str) -> list[str]:
    """Return the names after `from` and `join`, except those of earlier CTEs."""
    cte_names: set[str] = set()
    names = []
    pattern = r"\b(?:(?:from|join)\s+(\w+)\b(?!\.)|(\w+) as (?:not )?(?:materialized )?\()"
    for referenced, defined in re.findall(pattern, strip_comments_and_strings(sql)):
        if defined:
            cte_names.add(defined)
        elif referenced not in cte_names:
            names.append(referenced)
    return list(dict.fromkeys(names))


def list_referenced_variables(sql: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"getvariable\('(\w+)'\)", sql)))
