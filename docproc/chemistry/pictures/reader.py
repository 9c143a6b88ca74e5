"""Traces a picture, traces its doubtful parts again in other ways, and keeps the best reading of each."""

from dataclasses import replace
from typing import NamedTuple

from docproc.chemistry.pictures.judging import Attempt, attempt, signature
from docproc.chemistry.pictures.names import with_names_read
from docproc.chemistry.record import confidence_of
from docproc.chemistry.structure import Scheme, Structure
from docproc.document.base import SURE_CONFIDENCE
from docproc.geometry import Box, connected_groups, enclose
from docproc.sketch import Sketch
from docproc.sketch.trace import Exposure, Picture, Tracing

FIRST = Exposure()
SMOOTHED = Exposure(blur_pens=0.35, sharpening=0.3, floor=0.18)
HEAVY = Exposure(level=0.42, blur_pens=0.6, sharpening=0, floor=0.15)
LIGHT = Exposure(level=0.68, blur_pens=0.4)
CRISP = Exposure(level=0.62, floor=0.38, sharpening=1.2)
FAINT = Exposure(level=0.42, floor=0.14, sharpening=0.3)
WITHOUT_COLOURS = Exposure(grey_only=True)
MARGIN_BONDS = 1.6
MAX_RETRACED_PARTS = 24
MIN_SOUND_CONFIDENCE = 0.75
"""Doubts above this are about what the drawing means, and tracing again will not lift them."""
MAX_RETRACED_STRAYS = 250
"""A part with more lines that belong to no structure is a picture of something else."""
MIN_GAIN = 0.06
MIN_HOPEFUL_CONFIDENCE = 0.15
MIN_CLEAR_BOND_PX = 24


class PicturedScheme(NamedTuple):
    scheme: Scheme
    """The structures, with the arrows and the text around them."""
    sketch: Sketch
    """The tracing that they were read from."""


class _Choice(NamedTuple):
    """The best reading of one part of a picture."""

    best: Attempt
    box: Box
    seconded: bool
    """Whether another tracing gave the same structures."""
    rivalled: bool
    """Whether another tracing gave different ones just as cleanly."""


def read_pictured_scheme(sketch: Sketch) -> PicturedScheme | None:
    """None where the Sketch shows no picture that could hold a drawing."""
    picture = Picture.of(sketch)
    if picture is None:
        return None
    exposures = _exposures(picture)
    first = attempt(picture.trace(exposures[0]))
    choices = [_choose(picture, first, box, exposures[1:]) for box in _doubtful_parts(first, picture)]
    changed = [choice for choice in choices if choice.best is not first]
    final = attempt(_patched(first.tracing, changed)) if changed else first
    if named := with_names_read(final.tracing.sketch, final.tracing.unread, final.scheme):
        final = attempt(replace(final.tracing, sketch=named))
    for choice in choices:
        for structure in final.within(choice.box):
            if choice.rivalled:
                structure.doubt("tracing the picture in another way gives another structure", 0.7)
            elif not choice.seconded and confidence_of(structure) >= SURE_CONFIDENCE:
                structure.doubt("only one way of tracing the picture gives this structure", 0.85)
    return PicturedScheme(final.scheme, final.tracing.sketch)


def _exposures(picture: Picture) -> list[Exposure]:
    """The likeliest first."""
    plate = picture.plate
    if plate.two_tone:
        return [*((SMOOTHED, FIRST) if plate.ragged else (FIRST, SMOOTHED)), HEAVY, LIGHT]
    return [FIRST, CRISP, FAINT, SMOOTHED] + [WITHOUT_COLOURS] * (plate.colourfulness is not None)


def _is_doubtful(structure: Structure, picture: Picture) -> bool:
    return (
        any(doubt.misread for doubt in structure.all_doubts)
        or structure.bond_length < MIN_CLEAR_BOND_PX * picture.pixel
    )


def _doubtful_parts(first: Attempt, picture: Picture) -> list[Box]:
    """Boxes round the doubtful structures, each with the lines that may be lost parts of it."""
    structures = first.scheme.structures
    boxes = [first.with_stray_lines(each) for each in structures if _is_doubtful(each, picture)]
    boxes += first.unread_drawings()
    links = [(i, j) for i in range(len(boxes)) for j in range(i) if boxes[i].touches(boxes[j])]
    parts = [enclose(boxes[index] for index in group) for group in connected_groups(len(boxes), links)]
    parts = [box for box in parts if box.touches(picture.box) and first.stray_count(box) <= MAX_RETRACED_STRAYS]
    return parts[:MAX_RETRACED_PARTS]


def _choose(picture: Picture, first: Attempt, box: Box, exposures: list[Exposure]) -> _Choice:
    part = picture.part(box.grown(MARGIN_BONDS * first.bond_length_in(box)))
    attempts, best = [first], first
    for exposure in exposures:
        attempts.append(attempt(part.trace(exposure)))
        ink = max(each.drawn_length(box) for each in attempts)
        latest = attempts[-1]
        blind = signature(latest.within(box)) == signature(best.within(box)) and latest.caveats(box) < best.caveats(box)
        if latest.merit(box, ink) > best.merit(box, ink) + MIN_GAIN and not blind:
            best = latest
        alike = sum(signature(each.within(box)) == signature(best.within(box)) for each in attempts)
        if alike > (1 if best.confidence(box) >= MIN_SOUND_CONFIDENCE else 2):
            break
        # A scan may be broken in one way of tracing and whole in the next. Shades of grey leave less to chance.
        if not picture.plate.two_tone and all(each.confidence(box) < MIN_HOPEFUL_CONFIDENCE for each in attempts):
            break
    others = [each for each in attempts if each is not best and each.within(box)]
    same = [signature(each.within(box)) == signature(best.within(box)) for each in others]
    rivals = sum(
        each.confidence(box) >= SURE_CONFIDENCE and not agrees for each, agrees in zip(others, same, strict=True)
    )
    return _Choice(best, box, any(same), rivals > sum(same))


def _patched(tracing: Tracing, choices: list[_Choice]) -> Tracing:
    """With the marks in each choice's box taken from its own tracing."""
    shapes, glyphs, unread = tracing.sketch.shapes, tracing.sketch.glyphs, tracing.unread
    for choice in choices:
        box = enclose([choice.box, *(each.box for each in choice.best.within(choice.box))])
        patch = choice.best.tracing.sketch.crop(box)
        shapes = [each for each in shapes if not box.holds(each.box.centre)] + patch.shapes
        glyphs = [each for each in glyphs if not box.holds(each.box.centre)] + patch.glyphs
        unread = [each for each in unread if not box.holds(each.centre)]
        unread += [each for each in choice.best.tracing.unread if box.holds(each.centre)]
    return Tracing(replace(tracing.sketch, shapes=shapes, glyphs=glyphs), unread)
