"""Resolve each subject image of a page to a remote URL, a data URI or the relative URL of a copy."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from zoobench_duck.output.image_metadata import read_public_image
from zoobench_duck.readers import images

MAX_EMBEDDED_BYTES = 100_000_000

type CopyImage = Callable[[str, bytes], str]
"""Takes a file name and its content, and returns the URL of the copy, relative to the page."""


@dataclass(frozen=True)
class PageImages:
    urls: dict[str, str]
    """The URL of each displayable image, keyed by its name in the targets."""
    media_urls: list[str]
    """The URLs of videos and other media, which the page only media_urls to."""
    unusable_names: list[str]


def exceeds_embedding_limit(campaign_directory: Path, names: Sequence[str]) -> bool:
    paths = [path for name in names if (path := images.find_local_image(campaign_directory, name))]
    return sum(path.stat().st_size for path in paths) > MAX_EMBEDDED_BYTES


def resolve_images(campaign_directory: Path, names: Sequence[str], copy_image: CopyImage | None) -> PageImages:
    """Resolve `names` to URLs.

    Local files are stripped of metadata, then embedded or, if they total over MAX_EMBEDDED_BYTES, passed to
    `copy_image`.
    """
    urls = {name: name for name in names if images.is_image_url(name)}
    media_urls = [name for name in names if images.is_url(name) and name not in urls]
    if copy_image and not exceeds_embedding_limit(campaign_directory, names):
        copy_image = None
    for name in names:
        path = images.find_local_image(campaign_directory, name)
        if not path or not (image := read_public_image(path)):
            continue
        if copy_image:
            # A copy is named by its content hash, so no version of a page can show another subject's image.
            file_name = hashlib.sha256(image.content).hexdigest()[:32] + path.suffix.lower()
            urls[name] = copy_image(file_name, image.content)
        else:
            urls[name] = image.data_uri
    unusable_names = [name for name in names if name not in urls and not images.is_url(name)]
    return PageImages(urls, media_urls, unusable_names)
