"""Render the Jinja templates, with the escaping that each format needs."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from zoobench_duck.output import charts, descriptions, formatting, tables

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def render_plain_text(template_name: str, context: dict[str, Any]) -> str:
    return _get_environment(finalize=formatting.remove_control_characters).get_template(template_name).render(context)


def render_markdown(template_name: str, context: dict[str, Any]) -> str:
    """Render `template_name`, escaping every value that is not Markup."""
    return _get_environment(finalize=_escape_unless_markup).get_template(template_name).render(context)


def render_html(template_name: str, context: dict[str, Any], scripts: Sequence[str] = ()) -> str:
    """Render `template_name` with its CSS and `scripts` inline. The Content Security Policy blocks other scripts."""
    script = "\n".join((TEMPLATE_DIRECTORY / name).read_text(encoding="utf-8") for name in ("common.js", *scripts))
    assets = {
        "style": Markup((TEMPLATE_DIRECTORY / "page.css").read_text(encoding="utf-8")),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return _get_environment(autoescape=True).get_template(template_name).render(context | assets)


def _escape_unless_markup(value: object) -> str:
    return value if isinstance(value, Markup) else tables.escape_markdown(value)


@cache
def _get_environment(**options: Any) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE_DIRECTORY),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        extensions=["jinja2.ext.do"],
        **options,
    )
    environment.globals |= {"charts": charts, "descriptions": descriptions, "formatting": formatting}
    environment.filters |= {
        "format_percent": formatting.format_percent,
        "format_count": formatting.format_count,
        "format_integer": "{:,}".format,
    }
    return environment
