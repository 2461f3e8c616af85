"""Read a campaign's tutorial and field guide: Markdown files with images."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from zoobench_duck.config.public_paths import find_file_inside
from zoobench_duck.errors import InputError
from zoobench_duck.readers import images
from zoobench_duck.storage.limits import MAX_TEXT_BYTES, read_bounded

IMAGE_PATTERN = re.compile(
    r"""!\[([^\]]*)\]\(\s*<?((?:[^()<>]|\([^()]*\))+?)>?(?:\s+=\d*x\d*)?(?:\s+(?:"[^"]*"|'[^']*'))?\s*\)"""
)
"""Matches ![description](source "title"), also with the size that Zooniverse appends to a source: =200x100."""
UNSUPPORTED_IMAGE_PATTERN = re.compile(r"<img\b|!\[[^\]]*\]", re.I)


@dataclass(frozen=True)
class GuideImage:
    source: str | Path
    """A URL, or a file in the campaign directory."""
    raw_source: str
    """The URL or path as it appears in the Markdown."""


@dataclass(frozen=True)
class Guide:
    path: Path
    parts: list[str | GuideImage]
    """The text and images, in order. The text includes each image's description, but not its file name."""


def read_guide(directory: Path, name: str) -> Guide:
    """Read the guide `name`. It must be inside `directory`, since it is published and sent to models."""
    path = find_file_inside(directory, name)
    if not path:
        raise InputError(
            f"{directory / name}: no such file inside the campaign directory. Correct the path under [prompt]."
        )
    try:
        text = read_bounded(path, MAX_TEXT_BYTES).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    if unsupported_image := UNSUPPORTED_IMAGE_PATTERN.search(IMAGE_PATTERN.sub("", text)):
        raise InputError(
            f"{path}: the image at {unsupported_image[0]} would not be shown. Write it as ![description](file)."
        )
    parts: list[str | GuideImage] = []
    position = 0
    for match in IMAGE_PATTERN.finditer(text):
        parts += [text[position : match.start()] + match[1], _resolve_image(directory, path, match[2])]
        position = match.end()
    parts.append(text[position:])
    return Guide(path, [part for part in parts if not isinstance(part, str) or part.strip()])


def _resolve_image(directory: Path, guide_path: Path, source: str) -> GuideImage:
    if images.is_image_url(source):
        return GuideImage(source, source)
    path = images.find_local_image(directory, str(guide_path.parent / unquote(source)))
    if not path:
        raise InputError(
            f"{guide_path}: {unquote(source)} is not an image file inside the campaign directory."
            " Use a path relative to the Markdown file, or a URL."
        )
    return GuideImage(path, unquote(source))
