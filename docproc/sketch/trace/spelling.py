"""Rows of letters into glyphs, with the look-alikes settled by their neighbours."""

import math
from collections.abc import Iterator

import numpy as np

from docproc.geometry import connected_groups, enclose, runs
from docproc.sketch.lines import MAX_DROP_EM, MAX_RISE_EM, MAX_SCRIPT_SIZE, MAX_WORD_GAP_EM
from docproc.sketch.marks import Glyph
from docproc.sketch.recognise import Reading, pen_span
from docproc.sketch.recognise.classes import classes
from docproc.sketch.trace.blobs import neighbours
from docproc.sketch.trace.letters import Letter
from docproc.sketch.trace.rows import Row, is_slash

MIN_SPACE_EM = 0.3
"""Between the ink of two letters."""
LOOK_ALIKES = "lI|O01"
MIN_STEM_EM = 0.55
SAME_BASELINE_EM = 0.08
MIN_BOLD_STEM_EM = 0.12
TWIN_ODDS = 0.97
COMMA_DROP_EM = 0.06
MAX_STOP_EM = 0.24
REPAIRED_TRUST = 0.97


def spell(rows: list[Row]) -> list[Glyph]:
    """In the plate's pixels, and in the order of writing: each script in its place in the row that carries it."""
    rows = sorted(rows, key=lambda row: (row.baseline, row.letters[0].box.x0))
    boxes = [enclose(letter.box for letter in row.letters) for row in rows]
    hosts: dict[int, tuple[float, int]] = {}
    level = []
    for pair in neighbours(boxes, MAX_WORD_GAP_EM * max((row.size for row in rows), default=0)):
        script, host = sorted(pair, key=lambda index: rows[index].size)
        size = rows[host].size
        drop = (rows[script].baseline - rows[host].baseline) / size
        beside = boxes[script].x_overlap(boxes[host]) > -MIN_SPACE_EM * size
        if abs(drop) < SAME_BASELINE_EM:
            level.append(pair)
        elif beside and rows[script].size < MAX_SCRIPT_SIZE * size and -MAX_RISE_EM < drop < MAX_DROP_EM:
            hosts[script] = min(hosts.get(script, (math.inf, host)), (abs(drop), host))
    lines = connected_groups(len(rows), level + [(script, host) for script, (_, host) in hosts.items()])
    spelled = ([glyph for index in line for glyph in _spell_row(rows[index])] for line in lines)
    return [glyph for line in spelled for glyph in sorted(line, key=lambda each: each.box.centre[0])]


def _spell_row(row: Row) -> Iterator[Glyph]:
    letters = sorted(row.letters, key=lambda each: each.box.centre[0])
    for word in runs(letters, lambda left, right: -left.box.x_overlap(right.box) > MIN_SPACE_EM * row.size):
        readings = [row.reading(letter) for letter in word]
        texts = [reading.text for reading in readings]
        voters = [each for each in readings if each.text.isalnum()] or readings
        bold = 2 * sum(each.bold for each in voters) > len(voters)
        if all(letter.plain and letter.box.height > MIN_STEM_EM * row.size for letter in word):
            bold = word[0].blob.axis.width > MIN_BOLD_STEM_EM * row.size
        for index, (letter, reading) in enumerate(zip(word, readings, strict=True)):
            before, after = "".join(texts[:index]), "".join(texts[index + 1 :])
            if is_slash(row, letter):
                yield _glyph(row, letter, _one_of(reading, "/", "l"), bold)
            elif letter.plain and letter.box.height > MIN_STEM_EM * row.size and letter.chance_of("1ft") < 0.9:
                yield _glyph(row, letter, _stem(before, after, reading), bold)
            elif row.place(letter)[0] < MAX_STOP_EM and letter.box.width < MAX_STOP_EM * row.size:
                yield _glyph(row, letter, _stop(row, letter, reading), bold)
            else:
                yield _glyph(row, letter, reading.favouring(_preferences(before, after)), bold)


def _preferences(before: str, after: str) -> dict[str, float]:
    beside = [text for text in (before[-1:], after[:1]) if text.isalnum() and text not in LOOK_ALIKES]
    weights = {"|": 0.001, "○": 0.001, "I": 0.01 if before[-1:] == "C" or before[-1:].islower() else 1}
    if any(text.isdigit() for text in beside) and not any(text.isupper() for text in beside):
        weights |= {"0": 8, "1": 25}
    elif beside and all(text.isalpha() for text in beside):
        weights |= {"0": 0.2, "1": 0.1 if before else 1}
    elif not before and not after:
        weights["1"] = 6  # Compound 1 is commoner than compound I, and chemistry tells an iodine.
    return weights


def _stem(before: str, after: str, reading: Reading) -> Reading:
    """A bare upright bar is l or I by its neighbours alone."""
    before, after = before.rstrip("l|"), after.lstrip("l|")
    small = before[-1:].islower() or before[-1:] in ("C", "A") or before[-1:].isdigit() or after[:1].islower()
    return _one_of(reading, *("lI" if small else "Il"))


def _stop(row: Row, letter: Letter, reading: Reading) -> Reading:
    """A few pixels have no shape to speak of, but a comma is taller and hangs lower than a full stop."""
    top, bottom, width = row.place(letter)
    return _one_of(reading, *(",." if bottom < -COMMA_DROP_EM or top - bottom > 1.4 * width else ".,"))


def _one_of(reading: Reading, likely: str, other: str) -> Reading:
    odds, numbers = np.zeros_like(reading.probabilities), classes().numbers
    odds[numbers[likely]], odds[numbers[other]] = TWIN_ODDS, 1 - TWIN_ODDS
    return Reading(odds, reading.bold, reading.italic)


def _glyph(row: Row, letter: Letter, reading: Reading, bold: bool) -> Glyph:
    start, end = pen_span(letter.box, reading.text, reading.italic, row.size)
    # Its place may rule out every reading but one, without making that one any more like the ink.
    trust = (1.0 if letter.plain else min(1.0, 0.3 + letter.chance)) * (REPAIRED_TRUST if letter.repaired else 1)
    candidates = tuple((text, round(trust * chance, 3)) for text, chance in reading.candidates)
    return Glyph(
        candidates[0][0],
        letter.box,
        (start, row.baseline),
        end - start,
        row.size,
        bold=bold,
        italic=reading.italic and reading.text.isalnum(),
        origin="bitmap",
        candidates=candidates,
    )
