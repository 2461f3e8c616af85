"""`fetch`: download a campaign's declared inputs. Nothing else in the program uses the network."""

from collections.abc import Iterator
from pathlib import Path

import requests
import urllib3

from zoobench_duck import progress
from zoobench_duck.config.campaign import Campaign
from zoobench_duck.config.suite import Suite, list_campaigns
from zoobench_duck.errors import InputError
from zoobench_duck.storage.atomic import open_atomic_path
from zoobench_duck.storage.digest import compute_sha256

TIMEOUT_SECONDS = 60
MAX_DOWNLOAD_BYTES = 50_000_000_000


def fetch_downloads(campaign_or_suite: Campaign | Suite) -> list[str]:
    """Return a line about each declared file."""
    return [line for campaign in list_campaigns(campaign_or_suite) for line in _fetch_campaign(campaign)]


def _fetch_campaign(campaign: Campaign) -> Iterator[str]:
    if not campaign.settings.downloads:
        yield f"{campaign.name} declares no downloads."
    for name, download in campaign.settings.downloads.items():
        path, url, expected_hash = campaign.default_results_directory / name, download.url, download.sha256.lower()
        if not path.resolve().is_relative_to(campaign.default_results_directory.resolve()):
            raise InputError(f"{path} resolves outside the campaign directory. Remove the symbolic link.")
        if path.is_file():
            if (actual_hash := compute_sha256(path)) != expected_hash:
                raise InputError(
                    f"{path} has SHA-256 {actual_hash}, but [downloads] pins {expected_hash}."
                    " Move or delete it, then run fetch."
                )
            yield f"{path} is already here."
            continue
        with open_atomic_path(path) as temporary_path:
            # An object store sends a stored .gz as "gzip encoding", and a server may compress a plain file
            # in transit. Only the pinned hash tells which this is.
            is_encoded = _download_file(url, temporary_path, path, decode=False)
            if is_encoded and compute_sha256(temporary_path) != expected_hash:
                _download_file(url, temporary_path, path, decode=True)
            if (actual_hash := compute_sha256(temporary_path)) != expected_hash:
                raise InputError(
                    f"{url} has SHA-256 {actual_hash}, not {expected_hash}. It was not saved."
                    " Check url and sha256 under [downloads]."
                )
        yield f"{path} is downloaded, and its SHA-256 is as pinned."


def _download_file(url: str, temporary_path: Path, path: Path, decode: bool) -> bool:
    """Write `url` to `temporary_path`, decoded if `decode`. Return whether the server declared a Content-Encoding."""
    try:
        with requests.get(
            url, stream=True, timeout=TIMEOUT_SECONDS, headers={"Accept-Encoding": "identity"}
        ) as response:
            response.raise_for_status()
            _write_response(url, response, temporary_path, decode)
            return response.headers.get("Content-Encoding", "identity") != "identity"
    except requests.HTTPError as error:
        cause = f"HTTP {error.response.status_code}"
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        cause = type(error).__name__
    raise InputError(f"cannot download {url} ({cause}). Try again, or save it as {path}.")


def _write_response(url: str, response: requests.Response, path: Path, decode: bool) -> None:
    length = response.headers.get("Content-Length", "")
    declared_bytes = int(length) if length.isdecimal() else 0
    written_bytes = 0
    with (
        path.open("wb") as file,
        progress.track_activity("Downloading", lambda: written_bytes / (declared_bytes or MAX_DOWNLOAD_BYTES)),
    ):
        for chunk in response.raw.stream(1 << 16, decode_content=decode):
            written_bytes += file.write(chunk)
            if max(declared_bytes, written_bytes) > MAX_DOWNLOAD_BYTES:
                raise InputError(f"{url} is over the limit of 50 GB. Download it manually.")
