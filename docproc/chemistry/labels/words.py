"""Glyphs into the tight words of a drawing, each on one baseline with its scripts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from docproc.geometry import Box, Point, enclose, offset
from docproc.sketch import Glyph
from docproc.sketch.words import Script

MAX_INK_GAP_EM = 0.24
MAX_PEN_GAP_EM = 0.14
MAX_STATED_SPACE_EM = 0.05
MAX_OVERLAP_EM = 0.45
SAME_BASELINE_EM = 0.11
MAX_RISE_EM = 0.68
MAX_DROP_EM = 0.42
MAX_SCRIPT_SIZE = 0.93
MIN_SCRIPT_SIZE = 0.42
ROW_EM = 1.0


class Letter(NamedTuple):
    """A glyph measured along and across its baseline."""

    glyph: Glyph
    left: float
    right: float
    pen: float
    baseline: float


@dataclass(slots=True, eq=False)
class Tag:
    """A word of a drawing: an atom label, or a number or note beside one."""

    letters: list[Letter]
    main: Letter
    """A letter on its baseline."""

    @classmethod
    def of(cls, letters: Sequence[Letter]) -> "Tag":
        capitals = [each for each in letters if each.glyph.text.isupper()]
        return cls(list(letters), max(capitals or letters, key=lambda letter: letter.glyph.size))

    @property
    def glyphs(self) -> list[Glyph]:
        return [letter.glyph for letter in self.letters]

    @property
    def size(self) -> float:
        return self.main.glyph.size

    @property
    def box(self) -> Box:
        return enclose(letter.glyph.box for letter in self.letters)

    @property
    def text(self) -> str:
        return "".join(letter.glyph.text for letter in self.letters)

    @property
    def has_capital(self) -> bool:
        return any(letter.glyph.text.isupper() for letter in self.letters)

    def script(self, letter: Letter) -> Script:
        drop = (letter.baseline - self.main.baseline) / self.size
        return "sub" if drop > SAME_BASELINE_EM / 2 else "sup" if drop < -1.5 * SAME_BASELINE_EM else ""


def writing_direction(angle: float) -> Point:
    return math.cos(math.radians(angle)), -math.sin(math.radians(angle))


def _letter(glyph: Glyph, way: Point) -> Letter:
    pen, baseline = offset(glyph.start, (0, 0), way)
    x0, y0, x1, y1 = glyph.box
    if way == (1, 0):
        return Letter(glyph, x0, x1, pen, baseline)
    if max(map(abs, way)) < 0.999:
        return Letter(glyph, pen, pen + glyph.advance, pen, baseline)
    left, right = sorted(offset(corner, (0, 0), way)[0] for corner in ((x0, y0), (x1, y1)))
    return Letter(glyph, left, right, pen, baseline)


def read_tags(glyphs: Sequence[Glyph]) -> list[Tag]:
    by_angle: dict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        by_angle[round(glyph.angle / 2) * 2 % 360].append(glyph)
    tags = []
    for angle, group in sorted(by_angle.items()):
        way = writing_direction(angle)
        tags += _tags(sorted((_letter(glyph, way) for glyph in group), key=lambda letter: letter.left + letter.right))
    return tags


def _tags(letters: list[Letter]) -> list[Tag]:
    tags: list[Tag] = []
    row_height = ROW_EM * sorted(letter.glyph.size for letter in letters)[9 * len(letters) // 10]
    rows: dict[int, list[Tag]] = defaultdict(list)
    for letter in letters:
        number = int(letter.baseline // row_height)
        rows[number] = [tag for tag in rows[number] if letter.left - tag.letters[-1].right < tag.size]
        near = [
            tag
            for row in (number - 1, number, number + 1)
            for tag in rows[row]
            if letter.left - tag.letters[-1].right < letter.glyph.size
        ]
        costs = [(cost, index) for index, tag in enumerate(near) if (cost := _cost_of_joining(tag, letter)) is not None]
        if not costs:
            tags.append(Tag([letter], letter))
            rows[number].append(tags[-1])
            continue
        tag = near[min(costs)[1]]
        tag.letters.append(letter)
        if _outranks(letter, tag.main):
            tag.main = letter
    return tags


def _outranks(letter: Letter, main: Letter) -> bool:
    if letter.glyph.text.isupper() != main.glyph.text.isupper():
        return letter.glyph.text.isupper() and letter.glyph.size > MAX_SCRIPT_SIZE * main.glyph.size
    return MAX_SCRIPT_SIZE * letter.glyph.size > main.glyph.size


def _cost_of_joining(tag: Tag, letter: Letter) -> float | None:
    glyph, em = letter.glyph, max(tag.size, letter.glyph.size)
    if abs(letter.baseline - tag.main.baseline) > MAX_RISE_EM * em:
        return None
    last = max(tag.letters[-2:], key=lambda each: each.right)
    gap, pen_gap = (letter.left - last.right) / em, (letter.pen - last.pen - last.glyph.advance) / em
    spaced = glyph.space_before and pen_gap > MAX_STATED_SPACE_EM and glyph.origin == "text"
    if spaced or gap < -MAX_OVERLAP_EM or (gap > MAX_INK_GAP_EM and pen_gap > MAX_PEN_GAP_EM):
        return None
    drop, ratio = (letter.baseline - tag.main.baseline) / em, glyph.size / tag.size
    if min(ratio, 1 / ratio) < MIN_SCRIPT_SIZE:
        return None
    if abs(drop) <= SAME_BASELINE_EM:
        return abs(gap) + abs(drop)
    # Some programs set scripts at full size, but then only digits and signs are.
    if ratio < MAX_SCRIPT_SIZE or not glyph.text.isalpha():
        return abs(gap) + 0.2 if -MAX_RISE_EM <= drop <= MAX_DROP_EM else None
    leading = ratio > 1 / MAX_SCRIPT_SIZE and not any(each.glyph.text.isupper() for each in tag.letters)
    return abs(gap) + 0.3 if leading and -MAX_DROP_EM <= drop <= MAX_RISE_EM else None
