"""The steps from a plate to its marks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from docproc.geometry import Box
from docproc.sketch.marks import Glyph, Pixels
from docproc.sketch.trace.blobs import Blob, find_blobs, gaps
from docproc.sketch.trace.hashes import find_hashes, redrawn
from docproc.sketch.trace.ink import Exposure, Plate, expose
from docproc.sketch.trace.letters import SURE, Letter, Reader, capital_heights
from docproc.sketch.trace.lines import bridged, dashes, left_over, trace_lines
from docproc.sketch.trace.marks import Fill, Stroke
from docproc.sketch.trace.segments import Scale, Segment, straight_pieces
from docproc.sketch.trace.spelling import spell
from docproc.sketch.trace.survey import Territory, survey
from docproc.sketch.trace.text import Page, read_text
from docproc.sketch.trace.thinning import Chain, centre_lines

MIN_BLOB_PENS = 0.25
"""In square pens."""
MAX_BLOBS = 20_000
MAX_READ_HEIGHT_PENS = 30
CAPITAL_UNITS = 0.45
MIN_LABEL_UNITS = 0.25


@dataclass
class Marks:
    """Of the drawings of one scale and the text around them, in the plate's pixels."""

    scale: Scale
    lines: list[Stroke | Fill] = field(default_factory=list)
    glyphs: list[Glyph] = field(default_factory=list)
    unread: list[Box] = field(default_factory=list)
    """Ink that is neither letters nor clean lines."""


def trace_plate(plate: Plate, exposure: Exposure) -> list[Marks]:
    mask, grey, pen = expose(plate, exposure)
    blobs = find_blobs(mask, min_area=max(2, MIN_BLOB_PENS * pen**2))
    if len(blobs) > MAX_BLOBS:
        return []
    chains = cache(partial(centre_lines, pen=pen))
    found = (_trace(each, chains, Reader(grey), mask, pen) for each in survey(blobs, chains, pen))
    return [marks for marks in found if marks]


def _trace(
    territory: Territory, chains: Callable[[Blob], list[Chain]], reader: Reader, mask: Pixels, pen: float
) -> Marks | None:
    blobs, scale = territory.blobs, territory.scale
    tallest = max(MAX_READ_HEIGHT_PENS * pen, 1.3 * scale.unit if scale else 0)
    letters = reader.read([blob for blob in blobs if blob.box.height < tallest and blob not in territory.skeletons])
    heights = capital_heights(letters)
    scale = _settled_scale(scale, heights, letters, pen)
    if scale is None:
        return None

    @cache
    def pieces(blob: Blob) -> list[Segment]:
        return straight_pieces(chains(blob), scale)

    read = {each.blob for each in letters}
    large = [blob for blob in blobs if blob not in read]
    bars = [each.blob for each in letters if each.plain or each.chance < SURE or each.text in "lI()"]
    joints = [end for blob in territory.drawings for piece in pieces(blob) for end in (piece.a, piece.b)]
    written = [each.box for each in letters if each.box.height > MIN_LABEL_UNITS * scale.unit]
    hashes = find_hashes(bars, joints, written, scale)
    hashed = {bar for row in hashes for bar in row.bars}
    page = Page(reader, scale, _label_heights(letters, heights, territory.drawings, scale), pieces, territory.remote)
    rows, rest = read_text([each for each in letters if each.blob not in hashed], large, page)
    marks = Marks(scale, glyphs=spell(rows), unread=[*territory.tangles])
    text = [glyph.box for glyph in marks.glyphs]
    dashed = dashes(rest, scale)
    for blob in rest:
        lines: list[Stroke | Fill] = [dashed[blob]] if blob in dashed else trace_lines(blob, chains, mask, text, scale)
        marks.lines += lines
        marks.unread += left_over(blob, lines, scale)
    marks.lines = bridged(marks.lines, text, scale)
    ends = [end for line in marks.lines for end in (line.points[0], line.points[-1])]
    marks.lines += [bar for row in hashes for bar in redrawn(row, ends, text, scale)]
    marks.lines += [Stroke((rule.a, rule.b), scale.pen) for rule in territory.rules]
    return marks


def _settled_scale(scale: Scale | None, heights: list[float], letters: list[Letter], pen: float) -> Scale | None:
    """A formula that is all letters and dashes has no corners to measure."""
    if scale and (not heights or scale.unit > 0.8 * min(heights[:2])):
        return scale
    if not heights:
        return None
    bars = [each.blob.axis.width for each in letters if each.plain and each.blob.axis.length > 3 * pen]
    return Scale(float(np.median(bars)) if bars else pen, heights[0] / CAPITAL_UNITS)


def _label_heights(letters: list[Letter], heights: list[float], drawings: list[Blob], scale: Scale) -> list[float]:
    """The heights of capitals, with that of the letters at the drawings first."""
    atoms = [
        each for each in letters if each.chance_of("NHOSCFoscR0") > SURE and 0.2 < each.box.height / scale.unit < 1
    ]
    if atoms and drawings:
        near = gaps([each.blob for each in atoms], drawings).min(axis=1) < 0.4 * scale.unit
        if sizes := [each.box.height for each, kept in zip(atoms, near, strict=True) if kept]:
            own = float(np.percentile(sizes, 70, method="higher"))
            return [own, *(each for each in heights if abs(each / own - 1) > 0.12)]
    return heights or [CAPITAL_UNITS * scale.unit]
