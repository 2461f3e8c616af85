"""Format the values and sentences that all outputs share."""

import re
from collections.abc import Sequence
from typing import Any

SYNTHETIC_NOTICE = "SYNTHETIC: made-up data. These are not results of any real volunteer or model."
BASELINE_NAMES = {
    "average_volunteer": "Average volunteer",
    "volunteer_plurality": "Volunteer plurality",
    "permutation_reference": "Permutation reference",
}


def format_percent(share: float) -> str:
    """Format `share` with one decimal, or with as many as distinguish it from exactly 0 or 1."""
    return _format_decimal(100 * share, (0, 100)) + "%"


def format_points(difference: float) -> str:
    text = _format_decimal(100 * difference, (-100, 0, 100))
    return f"+{text}" if float(text) > 0 else text


def _format_decimal(value: float, boundaries: tuple[int, ...]) -> str:
    """Format `value` with the fewest decimals, at least one, that do not round it to one of `boundaries`."""
    value = round(value, 10)  # remove floating-point error
    decimal_count = 1
    while value not in boundaries and round(value, decimal_count) in boundaries:
        decimal_count += 1
    return f"{value:z.{decimal_count}f}"


def format_interval(row: dict[str, Any]) -> str:
    if row.get("low") is None:
        return "exact"
    return f"{format_percent(row['low'])} to {format_percent(row['high'])}"


def format_verdict(row: dict[str, Any]) -> str:
    label = row["verdict"].replace("_", " ")
    return f"{label}: {format_points(row['difference'])} ({format_points(row['low'])} to {format_points(row['high'])})"


def format_worth(model: dict[str, Any]) -> str:
    """Format the worth of `model` in volunteers, with its range. Return "" if there is no crowd curve."""
    volunteer_count, last_k = model["worth_volunteers"], model["last_k"]
    if not last_k:
        return "none" if model["is_above_majority_class"] is False else ""
    if volunteer_count is None:
        qualifier = "up to " if model["usual_votes"] < last_k else ""
        text = f"not reached by {qualifier}{format_count(last_k, 'volunteer')}"
    else:
        text = format_count(volunteer_count, "volunteer") if volunteer_count else "fewer than 1 volunteer"
    if model["worth_low"] == model["worth_high"]:
        return f"{text} (at both ends)"
    bound_labels = {0: "under 1", None: f"over {last_k}"}
    low, high = (bound_labels.get(bound, bound) for bound in (model["worth_low"], model["worth_high"]))
    return f"{text} ({low} to {high})"


def format_range(low: object, high: object) -> str:
    return str(low) if low == high else f"{low} to {high}"


def format_rank(model: dict[str, Any]) -> str:
    return format_range(model["rank_low"], model["rank_high"]) if model["rank_low"] else ""


def truncate_middle(text: str, max_length: int) -> str:
    """Truncate `text` to `max_length` in the middle, since names and answers tend to differ at the start or end."""
    if len(text) <= max_length:
        return text
    return f"{text[: max_length // 2]}…{text[-((max_length - 1) // 2) :]}"


def join_words(words: Sequence[str], conjunction: str = "and") -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def format_panel(volunteer_count: int) -> str:
    """Name a fixed panel. `volunteer_count` is 0 if its size is unknown."""
    if volunteer_count == 1:
        return "this 1 volunteer"
    return f"these {volunteer_count:,} volunteers" if volunteer_count else "these volunteers"


def remove_control_characters(text: object) -> str:
    """Replace control characters with a space, so untrusted `text` cannot inject lines or terminal escapes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", str(text))


def sanitize_lines(text: object) -> str:
    return "\n".join(map(remove_control_characters, str(text).split("\n")))


def sanitize_line(text: object) -> str:
    return remove_control_characters(text).strip()
