"""Read baselines.json, and check that it belongs to a campaign's current inputs."""

import msgspec

from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.fingerprint import Fingerprint
from zoobench_duck.errors import StaleResultError
from zoobench_duck.results.differences import describe_differences, find_differences, format_value
from zoobench_duck.results.stored_json import MOVE_REMEDY, Result, decode_subjects, read_result

FORMAT = 3
"""Formats 1 and 2 had the same scores and counts, with intervals by other methods."""
FIRST_FORMAT_BY_KEY = {"interval_limits": 2, "notices": 3}


def read_baselines(campaign: Campaign) -> Result:
    try:
        baselines = read_result(campaign.baselines_path, FORMAT)
    except FileNotFoundError:
        raise _build_error(campaign, "has not been computed") from None
    except msgspec.DecodeError:
        raise _build_error(campaign, "is damaged", MOVE_REMEDY) from None
    if not all(isinstance(baselines.get(key), dict) for key in ("inputs", "baselines", "provenance")):
        raise _build_error(campaign, "is damaged", MOVE_REMEDY)
    if has_obsolete_intervals(baselines):  # such a file is not checked in full, so it must be what it declares
        for key, first_format in FIRST_FORMAT_BY_KEY.items():
            if key in baselines and baselines["format"] < first_format:
                cause = f"declares format {baselines['format']}, but has the keys of format {first_format}"
                raise _build_error(campaign, cause)
    return baselines


def has_obsolete_intervals(baselines: Result) -> bool:
    return baselines.get("format") in (1, 2)


def get_target_provenance(campaign: Campaign) -> dict[str, str | None]:
    return {"source": campaign.settings.targets.source, "notes": campaign.settings.targets.notes}


def require_current_inputs(campaign: Campaign, stored: Result, fingerprint: Fingerprint) -> None:
    """Raise StaleResultError unless `stored` has `fingerprint`, and describes the data as `campaign` does."""
    causes = []
    for json_path, old, new in find_differences(stored["inputs"], fingerprint.inputs):
        if json_path.startswith("files."):
            role = json_path.removeprefix("files.")
            names = ", ".join(path.name for path in campaign.list_scored_files().get(role, [])) or "none now"
            causes.append(f"the {role} file changed ({names})")
        elif json_path == "method.version" and stored["inputs"]["method"].get("name") == campaign.method.name:
            causes.append(f"{campaign.method.name} was version {old} and is now {new}: {campaign.method.latest_change}")
        else:
            causes.append(_describe_change(json_path.removeprefix("settings."), old, new))
    if not causes and stored.get("fingerprint") != fingerprint.value:
        causes.append("its fingerprint does not match its inputs")

    stored_description = {"synthetic": stored.get("synthetic"), **stored["provenance"]}
    current_description = {"synthetic": campaign.settings.synthetic, **get_target_provenance(campaign)}
    for key, value in current_description.items():
        if stored_description.get(key) != value:
            causes.append(_describe_change(key, stored_description.get(key), value))
    if causes:
        raise _build_error(campaign, "is stale: " + "; ".join(dict.fromkeys(causes)))


def require_same_baselines(campaign: Campaign, stored: Result, computed: Result) -> None:
    """Raise StaleResultError unless `stored` equals `computed`. Obsolete intervals are not compared."""
    if has_obsolete_intervals(stored):
        stored, computed = _remove_intervals(stored), _remove_intervals(computed)
    if differences := list_baseline_differences(stored, computed):
        raise _build_error(campaign, "does not match the recomputed result: " + "; ".join(differences[:5]))


def list_baseline_differences(stored: Result, computed: Result) -> list[str]:
    """Describe each difference but those in the directory's name and the tools' versions."""
    old, new = _remove_metadata(stored), _remove_metadata(computed)
    # Millions of subjects are faster to compare as text, and are nearly always equal.
    if "subjects" in old and _minify_json(old["subjects"]) == _minify_json(new["subjects"]):
        del old["subjects"], new["subjects"]
    return describe_differences(decode_subjects(old), decode_subjects(new))


def _describe_change(setting: str, old: object, new: object) -> str:
    return f"{setting} was {format_value(old)} and is now {format_value(new)}"


def _remove_metadata(baselines: Result) -> Result:
    return {**baselines, "campaign": None, "provenance": {**baselines["provenance"], "tools": None}}


def _remove_intervals(baselines: Result) -> Result:
    scores = {
        name: {"score": row.get("score") if isinstance(row, dict) else row}
        for name, row in baselines["baselines"].items()
    }
    return {**baselines, **dict.fromkeys(FIRST_FORMAT_BY_KEY), "format": None, "baselines": scores}


def _minify_json(text: msgspec.Raw) -> bytes:
    return msgspec.json.format(text, indent=-1)


def _build_error(campaign: Campaign, cause: str, remedy: str = "Run") -> StaleResultError:
    return StaleResultError(f"{campaign.baselines_path} {cause}. {remedy}: zoobench-duck compute {campaign.reference}")
