"""Resolve the images that may be displayed: URLs, and image files inside the campaign directory."""

import re
from pathlib import Path

from zoobench_duck.config.public_paths import find_file_inside

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
NON_IMAGE_MEDIA_PATTERN = re.compile(r"\.(mp4|m4v|webm|mov|avi|mpe?g|og[gv]|mp3|m4a|wav|txt|json|pdf)([?#].*)?$", re.I)
"""A subject can also be a video, audio or text file."""


def is_url(image: str) -> bool:
    return bool(re.match(r"https?://[^\s/]", image, re.I))


def is_image_url(image: str) -> bool:
    return is_url(image) and not NON_IMAGE_MEDIA_PATTERN.search(image)


def find_local_image(directory: Path, image: str) -> Path | None:
    path = None if is_url(image) else find_file_inside(directory, image)
    return path if path and path.suffix.lower() in IMAGE_SUFFIXES else None
