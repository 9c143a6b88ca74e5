"""The slow way, for pages on which geometry fails: RapidOCR's detector finds the lines, and each is read whole.

It copes with patterned paper and crooked lines, but gives no scripts or styles, and only rough boxes.
"""

from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box, runs
from docproc.sketch.marks import Glyph, Pixels
from docproc.sketch.ocr import Character
from docproc.sketch.scan.letters import metrics_of
from docproc.sketch.scan.transcribe import LineReader
from docproc.sketch.sketch import turn_glyph

MAX_SIDE_PX = 1600
MIN_LINE_HEIGHTS = 8.0
MIN_LONG_LINES = 2
BOX_HEIGHT_EM = 1.2
MIN_LINE_CONFIDENCE = 0.7
MAX_SIZE_STEP = 0.3

Corners = NDArray[np.float32]
"""Clockwise from the top left."""


@cache
def _detector() -> Any:
    import rapidocr

    # Naming the file keeps RapidOCR from ever downloading one.
    model = max((Path(rapidocr.__file__).parent / "models").glob("*_det_*.onnx"))
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return rapidocr.RapidOCR(params={"Global.log_level": "critical", "Det.model_path": str(model), **threads})


def _detect(grey: Pixels) -> list[Corners]:
    scale = min(1.0, MAX_SIDE_PX / max(grey.shape))
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    boxes = _detector()(cv2.cvtColor(small, cv2.COLOR_GRAY2BGR), use_cls=False, use_rec=False).boxes
    return [] if boxes is None else [np.asarray(box / scale, np.float32) for box in boxes]


def _sides(corners: Corners) -> tuple[int, int]:
    width, height = (max(2, round(float(np.linalg.norm(corners[index] - corners[0])))) for index in (1, 3))
    return width, height


def _read(grey: Pixels, corners: Corners, reader: LineReader) -> list[Character]:
    width, height = _sides(corners)
    level = cv2.getAffineTransform(corners[:3], np.array([(0, 0), (width, 0), (width, height)], np.float32))
    return reader(np.asarray(cv2.warpAffine(grey, level, (width, height), borderMode=cv2.BORDER_REPLICATE), np.uint8))


def _confidence(characters: list[Character]) -> float:
    return fmean(character.confidence for character in characters) if characters else 0.0


def _glyphs(characters: list[Character], corners: Corners, quarters: int, size: float) -> list[Glyph]:
    """`corners` start at the top left of the line as it reads."""
    x, y = corners.T
    x, y = ((x, y), (-y, x), (-x, -y), (y, -x))[quarters]
    left, baseline = float(x[0] + x[3]) / 2, float(y.mean()) + 0.26 * size
    glyphs: list[Glyph] = []
    for word in runs(characters, lambda a, b: a.text.isspace() or b.text.isspace()):
        starts = [left + character.x - 0.25 * size for character in word]
        for character, start, end in zip(word, starts, [*starts[1:], starts[-1] + 0.45 * size], strict=True):
            if not character.text.isspace():
                usual = metrics_of(character.text)
                glyph = Glyph(
                    character.text,
                    Box(start, baseline - usual.top * size, end, baseline - usual.bottom * size),
                    (start, baseline),
                    end - start,
                    size,
                    font="OCR",
                    space_before=character is word[0],
                    origin="ocr",
                    candidates=((character.text, round(character.confidence, 3)),),
                )
                glyphs.append(turn_glyph(glyph, -quarters))
    return glyphs


def read_detected(grey: Pixels, reader: LineReader) -> list[Glyph]:
    """Nothing unless there are long lines, since the detector takes atom labels for text too."""
    found = _detect(grey)
    steep = sum(_sides(corners)[1] for corners in found) > sum(_sides(corners)[0] for corners in found)
    lines = [np.roll(corners, int(steep), axis=0) for corners in found]
    long = [corners for corners in lines if _sides(corners)[0] > MIN_LINE_HEIGHTS * _sides(corners)[1]]
    if len(long) < MIN_LONG_LINES:
        return []
    over = max((0, 2), key=lambda turns: _confidence(_read(grey, np.roll(long[len(long) // 2], turns, axis=0), reader)))
    usual = median(_sides(corners)[1] for corners in long)
    glyphs = []
    for corners in (np.roll(line, over, axis=0) for line in lines):
        characters, height = _read(grey, corners, reader), _sides(corners)[1]
        if _confidence(characters) > MIN_LINE_CONFIDENCE:
            size = (usual if abs(height / usual - 1) < MAX_SIZE_STEP else height) / BOX_HEIGHT_EM
            glyphs += _glyphs(characters, corners, steep + over, size)
    return glyphs
