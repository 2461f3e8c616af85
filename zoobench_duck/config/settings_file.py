"""Parse campaign.toml or suite.toml, and report its errors with their line numbers."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from zoobench_duck.config.settings import Section
from zoobench_duck.errors import InputError, suggest_name
from zoobench_duck.storage.limits import MAX_TEXT_BYTES, read_bounded


def read_settings[SettingsType: Section](path: Path, settings_type: type[SettingsType]) -> SettingsType:
    try:
        text = read_bounded(path, MAX_TEXT_BYTES).decode("utf-8-sig")
        return msgspec.convert(tomllib.loads(text), settings_type)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{path}: {error}. Put strings in "straight quotes", and use / in paths.') from None
    except msgspec.ValidationError as error:
        raise InputError(_format_validation_error(path, text, str(error), settings_type)) from None


def _format_validation_error(path: Path, text: str, message: str, settings_type: type[Section]) -> str:
    """Rewrite msgspec's error `message` in terms of the TOML source `text`, with the key and its line number."""
    cause, _, json_path = message.partition(" - at `$")
    keys = re.findall(r"\.(\w+)", json_path)
    if unknown_field := re.search(r"unknown field `(.*)`", cause):
        field_names = [field.name for field in _get_type_info(settings_type, keys, "fields").fields]
        keys.append(unknown_field[1])
        cause = f"this setting is unknown.{suggest_name(unknown_field[1], field_names)}"
        if unknown_field[1] in settings_type.__struct_fields__:
            cause = "this setting belongs at the top of the file, above the first [section]."
    elif cause.startswith("Invalid enum value"):
        allowed_values = ", ".join(_get_type_info(settings_type, keys, "values").values)
        cause = f"{cause.removeprefix('Invalid enum value ')} is invalid. Write one of: {allowed_values}."
    elif re.match(r"Expected `str.*got `(int|float|date)", cause):
        cause = "the value must be a string, so put it in quotes."
    else:
        cause = cause.replace("Object missing required field", "add the setting").replace("`", "") + "."
        if cause.startswith(("Expected", "Invalid")):
            page = "suites" if path.name == "suite.toml" else "campaign-file"
            cause += f" docs/{page}.md lists the valid values."
    position = 0
    for key in keys:
        match = re.compile(rf"^[^#\n]*?\b{re.escape(key)}\b\"?\s*[=\].]", re.M).search(text, position)
        position = match.start() if match else position
    if not keys:
        return f"{path}: {cause}"
    line_number = text.count("\n", 0, position) + 1
    return f"{path}, line {line_number}: {'.'.join(keys)}: {cause}"


def _get_type_info(settings_type: type[Section], keys: list[str], attribute: str) -> Any:
    """Return msgspec's type info for the setting at `keys`, unwrapping lists, dicts and unions.

    The result is the first nested type that has `attribute`.
    """
    type_info: Any = msgspec.inspect.type_info(settings_type)
    for depth, key in enumerate(keys, 1):
        type_info = next(field.type for field in type_info.fields if field.name == key)
        required_attribute = attribute if depth == len(keys) else "fields"
        while not hasattr(type_info, required_attribute):
            type_info = (
                getattr(type_info, "item_type", None) or getattr(type_info, "value_type", None) or type_info.types[0]
            )
    return type_info
