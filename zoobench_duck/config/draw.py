"""draw.json: the record of how `prepare` selected a campaign's subjects."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from zoobench_duck.errors import InputError
from zoobench_duck.storage.json_files import read_json
from zoobench_duck.storage.manifest import require_relative_names

DRAW_FILE = "draw.json"
COHORT_FILE = "cohort.csv"


class FunnelStep(msgspec.Struct):
    rule: str
    meaning: str
    n_removed: int
    n_left: int


class Pool(msgspec.Struct):
    fingerprint: str
    inputs: dict[str, Any]
    funnel: Annotated[list[FunnelStep], msgspec.Meta(min_length=1)]


class StratumCounts(msgspec.Struct):
    stratum: str
    n_drawn: int
    n_subjects: int


class Draw(msgspec.Struct, omit_defaults=True):
    format: int
    synthetic: bool
    selection: dict[str, Any]
    is_reviewed: bool
    is_blind: bool
    pools: Annotated[list[Pool], msgspec.Meta(min_length=1)]
    """Each pool that subjects were drawn or frozen from."""
    changed_strata: list[StratumCounts] = []
    """Each stratum whose number of subjects is no longer what was drawn."""
    images: dict[str, str] = {}
    """The SHA-256 of each copied image, by path."""
    original_images: dict[str, str] = {}
    """For each image whose metadata was stripped, the SHA-256 of the original, which has the same pixels."""

    def __post_init__(self) -> None:
        require_relative_names(self.images)


def read_draw(directory: Path) -> Draw | None:
    try:
        return read_json(directory / DRAW_FILE, Draw)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise InputError(f"{directory / DRAW_FILE} is damaged ({error}). Restore it from a copy.") from None
