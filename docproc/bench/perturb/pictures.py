"""Worse copies of a problem's figures. They are kept in the cache."""

import io
from collections.abc import Callable
from dataclasses import replace

from PIL import Image

from docproc.bench.digests import bytes_digest
from docproc.bench.exhibits import Case, Exhibit, Shown
from docproc.readers.vlm.fitting import encoded, upright_pixels
from docproc.sources.files import read_file, write_whole
from docproc.sources.settings import make_settings

RESOLUTION_SHARE = 0.5
NOISY_JPEG_QUALITY = 10


def _smaller(picture: Image.Image) -> bytes:
    width, height = (max(1, round(side * RESOLUTION_SHARE)) for side in picture.size)
    return encoded(picture.resize((width, height), Image.Resampling.LANCZOS))


def _noisy(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=NOISY_JPEG_QUALITY)
    return buffer.getvalue()


DEGRADATIONS: dict[str, Callable[[Image.Image], bytes]] = {"low-resolution": _smaller, "jpeg": _noisy}


def _degraded(exhibit: Exhibit, name: str) -> Exhibit:
    if not isinstance(exhibit, Shown) or not exhibit.file:
        return exhibit
    data = DEGRADATIONS[name](upright_pixels(read_file(exhibit.file), str(exhibit.file)))
    key = bytes_digest(data)
    write_whole(file := make_settings().cache / "degraded" / key, data)
    # Without its paper, a reader has only the worse pixels to go by.
    return replace(exhibit, key=key, file=file, size=Image.open(io.BytesIO(data)).size, paper=None, item=None)


def degraded(case: Case, asked: list[str]) -> Case:
    """As it is, unless it is the variant of one of these degradations."""
    if (name := case.problem.variant) is None or name not in DEGRADATIONS or name not in asked:
        return case
    return replace(case, exhibits=[[_degraded(each, name) for each in group] for group in case.exhibits])
