"""The scope of each setting, declared once as an annotation on its field.

A setting with no scope is a scoring rule: it is in the fingerprint, `init --like` copies it, and a frozen campaign
retains it. So a new setting cannot be omitted from the fingerprint by accident.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import msgspec

SettingsUse = Literal["fingerprint", "like", "frozen"]


@dataclass(frozen=True)
class SettingScope:
    excluded_from: tuple[SettingsUse, ...]


NOT_SCORED = SettingScope(("fingerprint",))
"""A rule on which no baseline depends."""
DESCRIPTION = SettingScope(("fingerprint", "like"))
"""Describes only this campaign's data."""
LOCAL_FILE = SettingScope(("fingerprint", "like", "frozen"))
"""Names files that belong only to this campaign."""
ROW_SELECTION = SettingScope(("like", "frozen"))
"""Selects rows within this campaign's input file."""
POOL_ONLY = SettingScope(("fingerprint", "frozen"))
"""Has no effect once the cohort is frozen."""


@cache
def _get_fields(struct_type: type[msgspec.Struct]) -> tuple[msgspec.structs.FieldInfo, ...]:
    """Return the fields of `struct_type`. Cached, because msgspec evaluates the annotations on every call."""
    return msgspec.structs.fields(struct_type)


def select_settings(use: SettingsUse, section: msgspec.Struct) -> dict[str, Any]:
    """Return the non-default settings of `section` that apply to `use`, as built-in types."""
    selected: dict[str, Any] = msgspec.to_builtins(section)
    for field in _get_fields(type(section)):
        scopes = [
            annotation for annotation in getattr(field.type, "__metadata__", ()) if isinstance(annotation, SettingScope)
        ]
        value = getattr(section, field.name)
        if any(use in scope.excluded_from for scope in scopes):
            selected.pop(field.name, None)
        elif field.name in selected and isinstance(value, msgspec.Struct):
            selected[field.name] = select_settings(use, value)
    return selected
