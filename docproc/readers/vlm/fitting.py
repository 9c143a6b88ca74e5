"""Fits images to what a provider takes, so that it never refuses one or shrinks it unseen."""

import base64
import io
import math
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from docproc.sketch.picture import PictureFile

MEGABYTE = 1_000_000
TEXT_ALLOWANCE_BYTES = 2 * MEGABYTE
BASE64_GROWTH = 4 / 3
JPEG_QUALITY = 90
SHRINK_STEP = 0.8
ANTHROPIC_MANY_IMAGES = 20
ANTHROPIC_MANY_SIDE_PX = 2000

_OLDER_CLAUDE = re.compile(r"claude-(?:[123]|[a-z]+-4(?:-[0-6])?(?:-\d{8}|$|[@.:]|-v\d|-latest))")


@dataclass(frozen=True)
class Limits:
    side_px: int = 2048
    pixels: float = math.inf
    image_bytes: int = 20 * MEGABYTE
    """As sent, in base 64."""
    request_bytes: int = 50 * MEGABYTE
    images: int = 500


class Fitted(NamedTuple):
    data: bytes
    media_type: str
    original: tuple[int, int]
    size: tuple[int, int]

    @property
    def uri(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


def limits_for(model: str, count: int, side_px: int | None = None) -> Limits:
    """For each of `count` images in one request. `side_px` replaces the provider's longest side."""
    limits = Limits()
    if model.startswith("anthropic/"):
        side, pixels = (1568, 1_150_000) if _OLDER_CLAUDE.search(model) else (2576, 3_580_000)
        limits = Limits(side, pixels, 5 * MEGABYTE, 32 * MEGABYTE, 100)
    if side_px:
        limits = replace(limits, side_px=side_px, pixels=math.inf)
    if model.startswith("anthropic/") and count > ANTHROPIC_MANY_IMAGES:
        limits = replace(limits, side_px=min(limits.side_px, ANTHROPIC_MANY_SIDE_PX))
    share = (limits.request_bytes - TEXT_ALLOWANCE_BYTES) // max(count, 1)
    return replace(limits, image_bytes=min(limits.image_bytes, share))


def fitted_size(size: tuple[int, int], limits: Limits) -> tuple[int, int]:
    scale = min(1.0, limits.side_px / max(size), math.sqrt(limits.pixels / (size[0] * size[1])))
    return max(1, int(size[0] * scale + 1e-6)), max(1, int(size[1] * scale + 1e-6))


def upright_pixels(data: bytes, name: str) -> Image.Image:
    """RGB over white, turned as its EXIF says. Raises InputError for what is no PNG, JPEG or TIFF."""
    return Image.fromarray(np.asarray(PictureFile(data, name).sketch(1).pixels(1.0)))


def encoded(picture: Image.Image, form: str = "PNG") -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, form, quality=JPEG_QUALITY)
    return buffer.getvalue()


def fit(data: bytes, limits: Limits) -> Fitted:
    """An image that is within the limits is sent as it is, unless it carries text, such as the SMILES that it shows."""
    room = limits.image_bytes / BASE64_GROWTH - 4
    with Image.open(io.BytesIO(data)) as file:
        form = "JPEG" if file.format == "JPEG" else "PNG"
        ordinary = file.format == form and file.mode in ("RGB", "L") and not file.has_transparency_data
        if ordinary and fitted_size(file.size, limits) == file.size and len(data) <= room:
            file.load()
            if all(str(key).startswith(("jfif", "dpi", "gamma", "progress", "srgb")) for key in file.info):
                return Fitted(data, f"image/{form.lower()}", file.size, file.size)
    picture = upright_pixels(data, "image")
    size = fitted_size(picture.size, limits)
    while True:
        scaled = picture.resize(size, Image.Resampling.LANCZOS)
        for each in dict.fromkeys((form, "JPEG")):
            if len(data := encoded(scaled, each)) <= room:
                return Fitted(data, f"image/{each.lower()}", picture.size, size)
        size = max(1, int(size[0] * SHRINK_STEP)), max(1, int(size[1] * SHRINK_STEP))
