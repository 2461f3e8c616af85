"""Compute the layout of the charts that templates/charts.html draws."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

LINE_HEIGHT_PIXELS = 16
MAX_NARROW_WIDTH_PIXELS = 500


@dataclass(frozen=True)
class Scale:
    """A linear scale from the domain `low`..`high` to the pixel range `start`..`end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low or 1) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[int]:
        """The tick values, in percent and at least 45 pixels apart."""
        pixels_per_percent = abs(self.end - self.start) / (100 * (self.high - self.low) or 1)
        step = next(step for step in (5, 10, 20, 50, 100) if step * pixels_per_percent >= 45 or step == 100)
        return [tick for tick in range(-100, 101, step) if self.low - 1e-9 <= tick / 100 <= self.high + 1e-9]


def compute_domain(values: Sequence[float], minimum: float = 0) -> tuple[float, float]:
    """Return the multiples of 0.1 that enclose `values`, clamped to `minimum`..1."""
    return max(minimum, math.floor(min(values) * 10 - 0.1) / 10), min(1, math.ceil(max(values) * 10 + 0.1) / 10)


def estimate_text_width(text: str) -> float:
    """Return the width of `text` in pixels, in 13-pixel bold type. It is an upper bound, as the font is unknown."""
    wide_count = len(re.findall(r"[mwMW@%#&]|[^\x00-\u024f]", text))
    narrow_count = len(re.findall(r"[iIjl.,:;'/ |-]", text))
    capital_count = len(re.findall(r"[A-HJ-LN-VX-Z]", text))
    regular_count = len(text) - wide_count - narrow_count - capital_count
    return 13 * (1.1 * wide_count + 0.42 * narrow_count + 0.82 * capital_count + 0.71 * regular_count)


def wrap_text(text: str, width: float) -> list[str]:
    """Split `text` into lines of at most `width` pixels. Never truncate: two names may differ in one character."""
    lines = [""]
    for word in re.findall(r"[^ /_-]*[ /_-]?", text):
        segments = [word] if estimate_text_width(word) <= width else list(word)
        for segment in segments:
            if lines[-1] and estimate_text_width((lines[-1] + segment).rstrip()) > width:
                lines.append("")
            lines[-1] += segment
    return lines


@dataclass(frozen=True)
class Band:
    """One row of an interval chart."""

    row: dict[str, Any]
    label_lines: list[str]
    label_y: float
    y: float


@dataclass(frozen=True)
class BandLayout:
    """An interval chart. Labels are left of the intervals if `is_wide`, and above them otherwise."""

    x_scale: Scale
    bands: list[Band]
    bottom: float
    is_wide: bool


def compute_band_layout(
    rows: Sequence[dict[str, Any]], width: int, domain: tuple[float, float], intervals_per_row: int = 1
) -> BandLayout:
    """Lay out one band for each of `rows`, tall enough for `intervals_per_row` stacked intervals."""
    is_wide = width > MAX_NARROW_WIDTH_PIXELS
    x_scale = Scale(*domain, 270, width - 90) if is_wide else Scale(*domain, 22, width - 22)
    bands, top = [], 6.0
    for row in rows:
        label_lines = wrap_text(row["name"], 255 if is_wide else width - 90)
        label_height, intervals_height = LINE_HEIGHT_PIXELS * len(label_lines), 12 * intervals_per_row
        if is_wide:
            height = max(label_height, intervals_height) + 10
            bands.append(Band(row, label_lines, top + (height - label_height) / 2 + 12, top + height / 2))
        else:
            height = label_height + intervals_height + 10
            bands.append(Band(row, label_lines, top + 14, top + label_height + 6 + intervals_height / 2))
        top += height
    return BandLayout(x_scale, bands, top + 4, is_wide)


def separate_labels(positions: Sequence[float], max_position: float) -> list[float]:
    """Shift the ascending `positions` just enough to be a line height apart and at most `max_position`."""
    shifted = list(positions)
    for index in range(1, len(shifted)):
        shifted[index] = max(shifted[index], shifted[index - 1] + LINE_HEIGHT_PIXELS)
    return [
        min(position, max_position - LINE_HEIGHT_PIXELS * (len(shifted) - 1 - index))
        for index, position in enumerate(shifted)
    ]
