"""Synthetic images, with and without metadata."""

import io
import random

from PIL import Image, PngImagePlugin

MARKER = "login-in-metadata"
IMAGE_FORMATS = {"jpg": "JPEG", "png": "PNG", "gif": "GIF", "webp": "WEBP"}


def create_image(seed, extension="png", **options):
    """Return the bytes of a small image, whose pixels depend on `seed`."""
    image = Image.frombytes("RGB", (24, 16), random.Random(seed).randbytes(24 * 16 * 3))
    stream = io.BytesIO()
    image.save(stream, IMAGE_FORMATS[extension], **options)
    return stream.getvalue()


def create_image_with_metadata(seed, extension, orientation=1, **options):
    """Return an image that has MARKER in every kind of metadata that its format can hold."""
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x013B: MARKER})
    exif.get_ifd(0x8825)[0x001C] = MARKER.encode()  # the name of the GPS area
    png_info = PngImagePlugin.PngInfo()
    png_info.add_text("Author", MARKER)
    png_info.add_text("Comment", MARKER, zip=True)
    png_info.add_itxt("XML:com.adobe.xmp", MARKER)
    options |= {
        "exif": exif.tobytes(),
        "xmp": MARKER.encode(),
        "comment": MARKER,
        "pnginfo": png_info,
    }
    return create_image(seed, extension, **options) + MARKER.encode()
