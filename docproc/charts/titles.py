"""The text around a panel: its letter, its title, the axes' titles and their multipliers."""

import math
import re
from dataclasses import replace

from docproc.charts.axes import Ruler
from docproc.charts.marks import box_of, middle, span
from docproc.charts.numbers import parse_multiplier, spelt
from docproc.charts.text import Text, has_letters
from docproc.geometry import Box
from docproc.sketch.words import Line

MAX_TITLE_GAP_EM = 3.0
MAX_LINE_GAP_EM = 0.55
MAX_MULTIPLIER_GAP_EM = 2.2
MAX_LETTER_GAP_EM = 4.5

_LETTER = re.compile(r"\(([A-Za-z])\)\.?|([A-Za-z])[).:]?")
_LIKE_MULTIPLIER = re.compile(r"\(?(?:× ?10|[1l]e(?![a-z])|10\^)")
_RUN_IN_MULTIPLIER = re.compile(r"1e-?[0-9]+$")


def take_multiplier(ruler: Ruler, frame: Box, text: Text, em: float) -> None:
    """A "×10³" or "1e-6" at the far end of an axis goes into its scale."""
    if not ruler.scale or not ruler.labels or ruler.scale.log:
        return
    spine = ruler.spine
    # An axis that crosses the plot may have its multiplier at the frame's corner.
    edge = span(frame, not spine.vertical)[ruler.side > 0]
    if not spine.vertical and ruler.side < 0:
        edge = min(edge, ruler.labels[0].box.y0)
    corner = box_of(spine.vertical, (frame.y0 if spine.vertical else frame.x1,) * 2, (spine.at, edge))
    doubts: tuple[str, ...] = ()
    for line in sorted(text.free(corner.grown(MAX_MULTIPLIER_GAP_EM * em)), key=lambda line: line.box.gap_to(corner)):
        beyond = line.box.y0 > spine.at - em if ruler.side > 0 else line.box.y1 < spine.at + em
        outside = line.box.centre[1] < frame.y0 + em if spine.vertical else beyond
        if not outside or line.angle:
            continue
        # MATLAB lifts the exponent so high that it makes a line of its own, and a picture's text may part at the sign.
        first, line_end = spelt(line.words), Box(line.box.x1, line.box.y0, line.box.x1, line.box.y0)
        rest = [o for o in text.free(line_end.grown(0.6 * line.size)) if o is not line and first.endswith(("10", "e"))]
        wording = ("^" * first.endswith("10")).join(spelt(each.words) for each in [line, *rest])
        if parsed := parse_multiplier(wording):
            unsure = any(glyph.origin == "ocr" for glyph in line.glyphs)
            doubts = (f"the multiplier read as {wording} has nothing to check it against",) * unsure
            ruler.scale = replace(ruler.scale, factor=parsed[0], shift=parsed[1])
            text.take_lines([line, *rest])
            break
        if _LIKE_MULTIPLIER.match(wording) or _RUN_IN_MULTIPLIER.search(wording):
            doubts = (f"{wording} at its end may be a multiplier, and was not applied",)
    ruler.scale = ruler.scale.doubted(*doubts)


def take_axis_title(text: Text, frame: Box, labelled: Box, vertical: bool, side: int, em: float) -> list[Line]:
    """`labelled` is the frame with the axis' labels, and `side` is -1 for the left and 1 for the right or below."""
    edge = span(labelled, not vertical)[side > 0]
    low, high = span(frame, vertical)

    def depth(line: Line) -> float:
        return (span(line.box, not vertical)[side < 0] - edge) * side

    zone = box_of(vertical, (low, high), (edge, edge + side * 3 * MAX_TITLE_GAP_EM * em))
    lines = [
        line
        for line in text.free(zone)
        if (has_letters(line) or "%" in line.text)
        and not line.angle % 90
        and depth(line) > -0.4 * line.size
        and (bool(line.angle % 180) == vertical or (vertical and len(line.text) <= 4))
        and (abs(middle(line.box, vertical) - (low + high) / 2) < 0.3 * (high - low) or len(line.text) > 4)
        and not (_LETTER.fullmatch(line.text) and line.text[-1] == ")")
    ]
    title: list[Line] = []
    for line in sorted(lines, key=depth):
        if not title:
            fitting = depth(line) <= MAX_TITLE_GAP_EM * max(em, line.size)
        else:
            fitting = line.angle == title[0].angle and line.box.gap_to(title[-1].box) <= MAX_LINE_GAP_EM * line.size
        if fitting:
            title.append(line)
    text.take_lines(title)
    return title


def take_letter(text: Text, frame: Box, labelled: Box, em: float) -> str | None:
    """Usually at the top left; else inside the top right corner, or in brackets underneath."""
    reach = MAX_LETTER_GAP_EM * em
    places = (
        (Box(labelled.x0 - reach, frame.y0 - reach, frame.x0 + 0.25 * frame.width, frame.y0 + 2.5 * em), False),
        (Box(frame.x1 - 3 * em, frame.y0 - 2 * em, frame.x1 + em, frame.y0 + 2.5 * em), False),
        (Box(frame.x0, frame.y0 - reach, frame.x1, frame.y0), True),
        (Box(frame.x0, labelled.y1, frame.x1, labelled.y1 + 1.3 * reach), True),
    )
    for zone, bracketed in places:
        words = [
            (line.words[0], match[1] or match[2])
            for line in text.free(zone)
            if not line.angle
            and zone.holds(line.words[0].box.centre)
            and (match := _LETTER.fullmatch(line.words[0].text))
            and (line.words[0].text[-1] == ")" or (not bracketed and (len(line.words) == 1 or line.glyphs[0].bold)))
        ]
        if words:
            word, letter = min(words, key=lambda found: math.dist(found[0].box.centre, (labelled.x0, frame.y0)))
            text.take([word])
            return letter
    return None


def take_title(text: Text, frame: Box, em: float) -> list[Line]:
    above = Box(frame.x0, frame.y0 - MAX_TITLE_GAP_EM * em, frame.x1, frame.y0)
    lines = [
        line
        for line in text.free(above)
        if not line.angle
        and len(line.text) > 2
        and has_letters(line)
        and line.box.centre[1] < frame.y0
        and abs(line.box.centre[0] - frame.centre[0]) < 0.15 * frame.width
    ]
    title = sorted(lines, key=lambda line: -line.baseline)[:1]
    text.take_lines(title)
    return title
