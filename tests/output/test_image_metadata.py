"""Stripping an image's metadata preserves its pixels and orientation."""

import base64
import io
import random
import subprocess
import sys

import pytest
from PIL import Image, ImageOps, ImageSequence

from tests.images import IMAGE_FORMATS, MARKER, create_image, create_image_with_metadata
from zoobench_duck.output.image_metadata import strip_metadata


def decode_frames(content):
    """Return each frame's size and pixels, as a viewer shows it."""
    frames = [ImageOps.exif_transpose(frame) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(content)))]
    return [(frame.size, frame.convert("RGBA").tobytes()) for frame in frames]


def test_metadata_is_removed_and_pixels_and_orientation_are_preserved():
    animation = {"save_all": True, "append_images": [Image.new("RGB", (24, 16), "red")], "loop": 0}
    encodings = [(extension, {}) for extension in IMAGE_FORMATS]
    encodings += [("jpg", {"progressive": True, "restart_marker_blocks": 1}), ("webp", {"lossless": True})]
    encodings += [(extension, animation) for extension in ("png", "gif", "webp")]
    for extension, options in encodings:
        for orientation in range(1, 9):
            original = create_image_with_metadata(orientation, extension, orientation, **options)
            stripped = strip_metadata(original).content
            image = Image.open(io.BytesIO(stripped))
            image.load()
            assert MARKER.encode() not in stripped
            assert MARKER not in repr(image.info)
            assert set(image.getexif()) <= {0x0112}
            assert decode_frames(stripped) == decode_frames(original)
            assert strip_metadata(stripped).content == stripped


def test_an_image_without_metadata_is_unchanged():
    for extension in IMAGE_FORMATS:
        content = create_image(1, extension, icc_profile=b"a made-up colour profile")
        assert strip_metadata(content).content == content


def test_svg_editor_data_and_embedded_image_metadata_are_removed():
    embedded = base64.b64encode(create_image_with_metadata(1, "jpg")).decode()
    svg = f"""<?xml version="1.0"?><!-- {MARKER} -->
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" e:docname="/home/{MARKER}/a.svg" viewBox="0 0 9 9">
    <metadata>{MARKER}</metadata><title>{MARKER}</title><e:view by="{MARKER}"/><!-- {MARKER} -->
    <text x="1">A &amp; B</text><image href="/home/{MARKER}/a.png"/><image href="data:image/jpeg;base64,{embedded}"/>
    </svg>"""
    stripped = strip_metadata(svg.encode()).content.decode()
    assert MARKER not in stripped
    assert '<text x="1">A &amp; B</text>' in stripped
    assert 'viewBox="0 0 9 9"' in stripped
    assert base64.b64encode(create_image(1, "jpg")).decode() in stripped


@pytest.mark.parametrize(
    "content", [b"II*\0 a TIFF", b"\0\0\0\x18ftypheic", b"", b"<html/>", b"version https://git-lfs"]
)
def test_an_unsupported_format_returns_none(content):
    assert strip_metadata(content) is None


def test_a_truncated_image_neither_raises_nor_leaks():
    rng = random.Random(1)
    for extension in IMAGE_FORMATS:
        content = create_image_with_metadata(1, extension, orientation=6)
        for byte_count in rng.sample(range(len(content)), 300):
            stripped = strip_metadata(content[:byte_count])
            assert stripped is None or MARKER.encode() not in stripped.content


def test_pillow_is_imported_only_for_exif():
    program = "import sys, zoobench_duck; from zoobench_duck.output.image_metadata import strip_metadata; "
    program += f"assert strip_metadata({create_image(1)!r}); assert 'PIL' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
