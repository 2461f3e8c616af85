"""Remove metadata from an image before it is published.

EXIF, XMP, comments and text chunks can name a person, a location or a local path. Re-encoding would change a
JPEG's pixels, so each format's blocks are filtered against an allowlist and the encoded pixels are copied as they
are. Pillow reads the orientation, which is written back as the only EXIF tag.
"""

import base64
import hashlib
import re
import struct
import warnings
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
lazy from xml.dom import minidom
lazy from xml.parsers import expat

lazy from PIL import Image

from zoobench_duck.storage.limits import MAX_IMAGE_BYTES, read_bounded

ORIENTATION_TAG = 0x0112
EXIF_HEADER = b"Exif\0\0"
JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
"""Any marker but a restart, which is part of the entropy-coded data."""
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_CHUNKS = {
    *(b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"bKGD", b"pHYs"),
    *(b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"sBIT", b"cICP", b"mDCV", b"cLLI"),  # colour
    *(b"acTL", b"fcTL", b"fdAT"),  # animation
}
WEBP_CHUNKS = {b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ICCP", b"ANIM", b"ANMF"}
WEBP_EXIF_FLAG, WEBP_XMP_FLAG = 0x08, 0x04
GIF_EXTENSIONS = (b"\x21\xf9", b"\x21\xff\x0bNETSCAPE2.0", b"\x21\xff\x0bICCRGBG1012")
"""Frame timing and transparency, the loop count, and the colour profile."""
SVG_METADATA_ELEMENTS = ("metadata", "title", "desc")
W3C_NAMESPACE = re.compile(r"http://www\.w3\.org/(2000/svg|2000/xmlns/|1999/xlink|1999/xhtml|XML/1998|1998/Math)")


@dataclass(frozen=True)
class PublicImage:
    content: bytes
    """The encoded image, without metadata."""
    media_type: str
    original_hash: str | None
    """The SHA-256 of the original, if that differs from `content`."""

    @property
    def data_uri(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


def read_public_image(path: Path) -> PublicImage | None:
    return strip_metadata(read_bounded(path, MAX_IMAGE_BYTES))


def strip_metadata(content: bytes) -> PublicImage | None:
    """Return `content` without its metadata, or None unless it is a well-formed JPEG, PNG, GIF, WebP or SVG."""
    try:
        stripped, media_type = _strip_by_format(content)
    except IndexError, ValueError, struct.error, RecursionError:
        return None
    return PublicImage(stripped, media_type, None if stripped == content else hashlib.sha256(content).hexdigest())


def _strip_by_format(content: bytes) -> tuple[bytes, str]:
    if content.startswith(b"\xff\xd8\xff"):
        return _strip_jpeg(content), "image/jpeg"
    if content.startswith(PNG_SIGNATURE):
        return _strip_png(content), "image/png"
    if content.startswith((b"GIF87a", b"GIF89a")):
        return _strip_gif(content), "image/gif"
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return _strip_webp(content), "image/webp"
    return _strip_svg(content), "image/svg+xml"


def _reduce_exif(exif_block: bytes) -> bytes:
    """Return an EXIF block, without EXIF_HEADER, that holds only the orientation. It is empty for an upright image."""
    original, reduced = Image.Exif(), Image.Exif()
    # A browser ignores EXIF that it cannot parse, and so shows the image as stored.
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError, OSError, struct.error):
        original.load(exif_block)
        if original.get(ORIENTATION_TAG) in range(2, 9):
            reduced[ORIENTATION_TAG] = int(original[ORIENTATION_TAG])
            return reduced.tobytes().removeprefix(EXIF_HEADER)
    return b""


def _strip_jpeg(content: bytes) -> bytes:
    """Also drop data after the end marker: phones append further images there, each with its own EXIF."""
    parts = [content[:2]]
    offset = 2
    while (match := JPEG_MARKER.search(content, offset)) and match[0] != b"\xff\xd9":
        marker = match[0][1]
        offset = match.end() + struct.unpack_from(">H", content, match.end())[0]
        payload = _filter_jpeg_segment(marker, content[match.end() + 2 : offset])
        if payload is not None:
            parts.append(match[0] + struct.pack(">H", len(payload) + 2) + payload)
        if marker == 0xDA:  # the entropy-coded data of a scan runs to the next marker
            next_match = JPEG_MARKER.search(content, offset)
            parts.append(content[offset : next_match.start() if next_match else None])
    return b"".join([*parts, b"\xff\xd9"])


def _filter_jpeg_segment(marker: int, payload: bytes) -> bytes | None:
    if marker == 0xE0 and payload.startswith(b"JFIF\0"):
        return payload[:12] + b"\0\0"  # without a thumbnail
    if marker == 0xE1 and payload.startswith(EXIF_HEADER) and (exif_block := _reduce_exif(payload)):
        return EXIF_HEADER + exif_block
    is_colour_segment = (marker == 0xE2 and payload.startswith(b"ICC_PROFILE\0")) or (
        marker == 0xEE and payload.startswith(b"Adobe")
    )
    return payload if marker < 0xE0 or is_colour_segment else None


def _strip_png(content: bytes) -> bytes:
    parts = [PNG_SIGNATURE]
    offset, chunk_type = len(PNG_SIGNATURE), b""
    while chunk_type != b"IEND" and offset < len(content):
        size, chunk_type = struct.unpack_from(">I4s", content, offset)
        chunk = content[offset : offset + size + 12]
        offset += size + 12
        if chunk_type in PNG_CHUNKS:
            parts.append(chunk)
        elif chunk_type == b"eXIf" and (exif_block := _reduce_exif(chunk[8:-4])):
            body = chunk_type + exif_block
            parts.append(struct.pack(">I", len(exif_block)) + body + struct.pack(">I", zlib.crc32(body)))
    return b"".join(parts)


def _strip_webp(content: bytes) -> bytes:
    chunks = []
    offset, end = 12, min(len(content), 8 + struct.unpack_from("<I", content, 4)[0])
    flags = 0
    while offset < end:
        chunk_type, size = struct.unpack_from("<4sI", content, offset)
        payload = content[offset + 8 : offset + 8 + size]
        offset += 8 + size + size % 2
        if chunk_type in WEBP_CHUNKS:
            chunks.append((chunk_type, payload))
        elif chunk_type == b"EXIF" and (exif_block := _reduce_exif(payload)):
            chunks.append((chunk_type, exif_block))
            flags = WEBP_EXIF_FLAG
    parts = [b"WEBP"]
    for chunk_type, payload in chunks:
        if chunk_type == b"VP8X":  # its first byte flags which optional chunks follow
            payload = bytes([payload[0] & ~(WEBP_EXIF_FLAG | WEBP_XMP_FLAG) | flags]) + payload[1:]
        parts.append(chunk_type + struct.pack("<I", len(payload)) + payload + b"\0" * (len(payload) % 2))
    return b"RIFF" + struct.pack("<I", sum(map(len, parts))) + b"".join(parts)


def _strip_gif(content: bytes) -> bytes:
    offset = 13 + _get_gif_palette_size(content[10])
    parts = [content[:offset]]
    while content.startswith((b",", b"!"), offset):
        start, is_frame = offset, content.startswith(b",", offset)
        if is_frame:  # a descriptor of 10 bytes, which ends with its flags, then a palette and the code size
            offset += 10 + _get_gif_palette_size(content[offset + 9]) + 1
        else:  # an extension's introducer and label
            offset += 2
        while content[offset]:  # sub-blocks, each after its length, end with an empty one
            offset += content[offset] + 1
        offset += 1
        if is_frame or content.startswith(GIF_EXTENSIONS, start):
            parts.append(content[start:offset])
    return b"".join([*parts, b";"])


def _get_gif_palette_size(flags: int) -> int:
    return 3 << ((flags & 0x07) + 1) if flags & 0x80 else 0


def _strip_svg(content: bytes) -> bytes:
    try:
        root = minidom.parseString(content).documentElement
    except expat.ExpatError, LookupError:
        raise ValueError("content is not well-formed XML") from None
    if root is None or root.localName != "svg":
        raise ValueError("the root element of content is not <svg>")
    _strip_svg_element(root)
    return root.toxml("utf-8")


def _strip_svg_element(element: minidom.Element) -> None:
    """Remove metadata from `element` in place. Editors record the author and file path in their own namespaces."""
    for attribute in list(element.attributes.values()):
        if attribute.namespaceURI and not W3C_NAMESPACE.match(attribute.namespaceURI):
            element.removeAttribute(attribute.name)
        elif attribute.localName == "href" and element.localName == "image":
            # An SVG that is shown as an image loads only embedded images, so a path to another has no effect.
            embedded = strip_metadata(base64.b64decode(attribute.value.partition(";base64,")[2]))
            attribute.value = embedded.data_uri if embedded else ""
    for child in list(element.childNodes):
        if isinstance(child, minidom.Element) and _is_rendered(child):
            _strip_svg_element(child)
        elif not isinstance(child, minidom.Text):
            element.removeChild(child)


def _is_rendered(element: minidom.Element) -> bool:
    is_foreign = element.namespaceURI and not W3C_NAMESPACE.match(element.namespaceURI)
    return not is_foreign and element.localName not in SVG_METADATA_ELEMENTS
