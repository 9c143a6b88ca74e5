"""Rows of letters as glyphs, with the sizes, baselines, spaces and styles that a PDF would state."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2

from docproc.geometry import runs
from docproc.sketch.marks import Glyph
from docproc.sketch.scan import signs
from docproc.sketch.scan.letters import Letter, metrics_of
from docproc.sketch.scan.rows import Row
from docproc.sketch.scan.sizes import baselines, row_sizes
from docproc.sketch.words import Script

MIN_SPACE_EM = {True: 0.035, None: 0.095, False: 0.19}
"""Beyond the letters' usual bearings, by whether the recogniser read a space, did not see the gap, or read none."""
MIN_SPACE_IN_NUMBER_EM = 0.26
NUMERALS = frozenset("0123456789.")
MIN_GAPS_FOR_TRACKING = 12
MAX_TRACKING_EM = 0.12
MIN_ROW_CONFIDENCE = 0.55
MIN_BOLD_WEIGHT = 1.17
"""Times the weight of the page's usual word."""
SURE_BOLD_WEIGHT = 1.42
SCRIPT_BASELINES_EM = {"": 0.0, "sub": 0.18, "sup": -0.36}
SAMPLED_LETTERS = 4


@dataclass(eq=False)
class _Word:
    letters: list[Letter]
    scripts: list[Script]
    size: float
    baseline: float
    bold: bool = False
    italic: bool = False


def _share(letters: list[Letter], style: str) -> float | None:
    votes = [getattr(letter.shape, style) for letter in letters if letter.shape and letter.text.isalnum()]
    return sum(votes) / len(votes) if votes else None


def _spare_room(before: Letter, letter: Letter, size: float) -> float:
    """The gap between two letters beyond their usual bearings, in em."""
    left, right = (metrics_of(x.text, bool(x.shape and x.shape.italic)) for x in (before, letter))
    # The hook of an f overhangs more in some faces than the usual bearing says.
    bearings = left.advance - left.left - left.width + right.left - 0.05 * (before.text == "f")
    return (letter.piece.box.x0 - before.piece.box.x1) / size - bearings


def _split_at_spaces(letters: list[Letter], size: float) -> list[list[Letter]]:
    room = {b: _spare_room(a, b, size) for a, b in pairwise(letters)}
    tracking = sorted(room.values())[len(room) * 2 // 5] if len(room) >= MIN_GAPS_FOR_TRACKING else 0.0
    tracking = min(tracking, MAX_TRACKING_EM)

    numeric = {x for x in letters if x.text.isdigit()} | {
        b for a, b in pairwise(letters) if a.text.isdigit() and b.text == "."
    }

    stated = [room[letter] - tracking for letter in letters[1:] if letter.spaced]
    # Where spaces are wide, a narrower gap that the recogniser did not take for one is no space.
    least = {**MIN_SPACE_EM, False: max(MIN_SPACE_EM[False], 0.85 * median(stated or [0.0]))}

    def is_spaced(before: Letter, letter: Letter) -> bool:
        # A 1 stands in a box as wide as any digit's, and a space inside a number would change it.
        in_number = before in numeric and letter.text in NUMERALS and not letter.spaced
        spaced = None if before.text in ".,;" and not letter.spaced else letter.spaced
        return room[letter] - tracking > (MIN_SPACE_IN_NUMBER_EM if in_number else least[spaced])

    return runs(letters, is_spaced)


def _is_text(letters: list[Letter]) -> bool:
    """What is short and reads badly is dirt, or a piece of a drawing. A doubtful number is kept, and warned of."""
    if len(letters) >= 12 or any(letter.text.isdigit() and letter.confidence > 0.3 for letter in letters):
        return True
    return sum(letter.confidence for letter in letters) > MIN_ROW_CONFIDENCE * len(letters)


def _words(row: Row, letters: list[Letter], size: float) -> list[_Word]:
    feet = baselines(row, letters, size)
    places = {letter: signs.place_of(letter, foot, size) for letter, foot in zip(letters, feet, strict=True)}
    signs.settle(letters, list(places.values()), size)
    kept = [letter for letter in letters if letter.text]
    if not _is_text(kept):
        return []
    scripts = dict(zip(kept, signs.scripts_of(kept, [places[letter] for letter in kept]), strict=True))
    words, baseline = _split_at_spaces(kept, size), median(feet)
    for word in words:
        for index, letter in enumerate(word):
            if letter.text in signs.DASHES and not (letter.text == "_" and places[letter].top < 0 < len(word) - 2):
                before = word[index - 1].text if index and scripts[word[index - 1]] == scripts[letter] else ""
                after = word[index + 1].text if word[index + 1 :] else ""
                letter.text = signs.dash(places[letter], scripts[letter], before, after)
    return [_Word(word, [scripts[letter] for letter in word], size, baseline) for word in words]


def _weight(word: _Word) -> float | None:
    """The width of its strokes in em: twice their area over their outline."""
    area = outline = 0.0
    inks = [
        x.piece.ink for x, script in zip(word.letters, word.scripts, strict=True) if x.text.isalnum() and not script
    ]
    for ink in inks[:SAMPLED_LETTERS]:
        area += cv2.sumElems(ink)[0]
        outline += cv2.norm(ink[1:], ink[:-1], cv2.NORM_L1) + cv2.norm(ink[:, 1:], ink[:, :-1], cv2.NORM_L1)
    return 2 * area / outline / word.size if outline else None


def _set_styles(rows: list[list[_Word]]) -> None:
    """Shape alone takes heavy printing for bold, and weight alone takes another face for it."""
    weights = {word: weight for row in rows for word in row if (weight := _weight(word))}
    usual = median(weights.values()) if weights else 1.0
    for row in rows:
        unsure = []
        for word in row:
            bold, italic = _share(word.letters, "bold"), _share(word.letters, "italic")
            weight = weights.get(word, usual) / usual
            word.bold = (weight > SURE_BOLD_WEIGHT and bold != 0) or (weight > MIN_BOLD_WEIGHT and (bold or 0) > 0.5)
            word.italic = (italic or 0) > 0.5
            unsure.append(bold is None)
        for index in range(1, len(row)):
            before, word, after = row[index - 1], row[index], row[min(index + 1, len(row) - 1)]
            if unsure[index] and after is not word:
                word.bold, word.italic = before.bold and after.bold, before.italic and after.italic


def _glyphs(word: _Word, spaced: bool) -> list[Glyph]:
    lefts = [letter.piece.box.x0 for letter in word.letters]
    starts = [max(lefts[: index + 1]) for index in range(len(lefts))]
    ends = [*starts[1:], word.letters[-1].piece.box.x1 + 0.03 * word.size]
    font = "OCR" + "-Bold" * word.bold + "-Italic" * word.italic
    glyphs: list[Glyph] = []
    for letter, script, start, end in zip(word.letters, word.scripts, starts, ends, strict=True):
        confidence = round(letter.confidence, 3)
        rival = ((letter.rival, round(min(confidence, 1 - confidence), 3)),) if letter.rival else ()
        glyph = Glyph(
            letter.text,
            letter.piece.box,
            (start, word.baseline + SCRIPT_BASELINES_EM[script] * word.size),
            max(end - start, 0.0),
            word.size * (signs.SCRIPT_SIZE if script else 1),
            bold=word.bold,
            italic=word.italic,
            font=font,
            space_before=spaced and not glyphs,
            origin="ocr",
            candidates=((letter.text, confidence), *rival),
        )
        glyphs.append(glyph)
    return glyphs


def typeset(rows: list[Row], letters: list[list[Letter]]) -> list[list[Glyph]]:
    """The glyphs of each row, in its own pixels. A row that is no text after all has none."""
    if not rows:
        return []
    words = [_words(*each) for each in zip(rows, letters, row_sizes(rows, letters), strict=True)]
    _set_styles(words)
    return [[glyph for index, word in enumerate(row) for glyph in _glyphs(word, index > 0)] for row in words]
