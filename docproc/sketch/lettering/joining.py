"""Makes one form of each character: joins the parts of i, = and %, and cuts letters that touch."""

from collections.abc import Iterable
from itertools import combinations, pairwise

import numpy as np

from docproc.geometry import Box
from docproc.sketch.lettering.forms import DRAWING_PX, Form, draw, on_grid, read_forms
from docproc.sketch.lettering.pieces import Piece, trace
from docproc.sketch.marks import Pixels
from docproc.sketch.recognise import recognise

IN_PARTS = (*'ij:;=!?%‰±∓÷≤≥≈≃≅≡⇌"“”″Ξ', "fi", "ffi", "ti", "tti")
COMPLETIONS: dict[str, Iterable[str]] = {
    "A": "Å",
    "a": "äáå",
    "e": "é",
    "o": "öó",
    "O": "öó",
    "u": "ü",
    "n": "ñ",
    **dict.fromkeys("ιlI1jJ", "ij!í"),
    **dict.fromkeys(
        ("f", "t", "h", "ff", "fi", "fl", "ft", "tt", "ti", "ffi", "ffl", "tti"), ("fi", "ffi", "ti", "tti")
    ),
}
"""What a part that is a letter by itself can become with a dot or an accent."""
MIN_LETTER_CHANCE = 0.7
MAX_ACCENT_SHARE = 0.3
"""Of the box of the letter that carries it."""
RINGED = "Θθ®©⊕⊖"
DOTS = frozenset(".·•●■,’′")
MIN_JOINED_CHANCE = 0.6
MAX_PARTS = 4
MAX_PART_GAP = 0.7
MAX_COLON_GAP = 5.0
MAX_PART_OFFSET = 0.12
"""These three are in extents of the larger part."""
MAX_RANKS_APART = 3

MIN_LETTER_WIDTH = 0.16
MAX_LETTER_WIDTH = 1.9
MAX_CUT_INK = 0.45
"""These three are in heights of the piece."""
MAX_CUTS = 14
CUT_PENALTY = 0.7
MIN_CUT_CHANCE = 0.3


def join_parts(forms: list[Form], angle: float) -> list[Form]:
    """Forms come in paint order, and keep it."""
    partners: list[list[int]] = [[] for _ in forms]
    for first, form in enumerate(forms):
        for second in range(first + 1, min(len(forms), first + MAX_RANKS_APART + 1)):
            if _may_be_parts(form, forms[second]):
                partners[first].append(second)
                partners[second].append(first)
    groups = sorted(
        {
            tuple(sorted((index, *others)))
            for index, near in enumerate(partners)
            for count in range(1, MAX_PARTS)
            for others in combinations(near, count)
            if _has_small_parts([forms[each] for each in (index, *others)])
        }
    )
    wholes = read_forms([tuple(piece for index in group for piece in forms[index].pieces) for group in groups], angle)
    chances = [
        _chance_of_one(whole, [forms[index] for index in group]) for whole, group in zip(wholes, groups, strict=True)
    ]
    result: dict[int, Form] = dict(enumerate(forms))
    used: set[int] = set()
    for number in sorted(range(len(groups)), key=lambda each: -chances[each] - _bonus(wholes[each])):
        group = groups[number]
        if chances[number] >= MIN_JOINED_CHANCE and used.isdisjoint(group):
            used.update(group)
            result[group[0]] = wholes[number]
            for index in group[1:]:
                del result[index]
    return list(result.values())


def _chance_of_one(whole: Form, parts: list[Form]) -> float:
    """The network has never seen one letter above another, so it is asked only about what the parts allow."""
    *others, body = sorted(parts, key=lambda part: part.box.area)
    if body.box.area > 0.9 * whole.box.area and body.reading.text in "○oO0°":
        return whole.reading.chance_of(RINGED)
    if body.plain or sum(chance for text, chance in body.reading.candidates if text.isalnum()) < MIN_LETTER_CHANCE:
        return whole.reading.chance_of(IN_PARTS)
    allowed = COMPLETIONS.get(body.reading.text, ())
    one_source = len({piece.source for piece in whole.pieces}) == 1
    small = others[-1].box.area < MAX_ACCENT_SHARE * body.box.area
    return whole.reading.chance_of(allowed) if small and (one_source or "i" in allowed) else 0.0


def _bonus(whole: Form) -> float:
    """Favours the whole over a part (‰ over %), and the compact over the stretched: a dot goes to its own stem."""
    return 0.2 * len(whole.pieces) + 0.1 * sum(piece.box.area for piece in whole.pieces) / whole.box.area


def _may_be_parts(first: Form, second: Form) -> bool:
    a, b = first.pieces[0], second.pieces[0]
    if a.colour != b.colour or (a.source is not b.source and (first.traced or abs(a.rank - b.rank) > 2)):
        return False
    small, large = sorted((a.extent, b.extent))
    gap = -first.box.y_overlap(second.box)
    # In italics, the upper part lies to the right.
    slack = MAX_PART_OFFSET * large + (0.25 * gap if gap > 0 else 0)
    reach = MAX_COLON_GAP if first.reading.text in DOTS and second.reading.text in DOTS else MAX_PART_GAP
    return gap < reach * large and -first.box.x_overlap(second.box) < slack * (gap > 0 or small < 0.65 * large)


def _has_small_parts(parts: list[Form]) -> bool:
    """False for whole letters that merely stand above or close beside each other."""
    heights = sorted(part.box.height for part in parts)
    return heights[-2] < 0.7 * heights[-1] or all(not part.reading.text.isalnum() or part.plain for part in parts)


def cut_touching(piece: Piece) -> list[Piece]:
    """The letters of a level piece that holds several, or else the piece itself."""
    ink = draw(on_grid([piece], piece.box, 0))
    scale = (DRAWING_PX - 1) / piece.extent
    ink = ink[: round(piece.box.height * scale) + 1, : round(piece.box.width * scale) + 1]
    letters = []
    for left, right in pairwise(_best_cuts(ink)):
        box = Box(piece.box.x0 + left / scale, piece.box.y0, piece.box.x0 + right / scale, piece.box.y1)
        parts = trace(np.ascontiguousarray(ink[:, left:right]), box, piece.source, piece.colour)
        letters += sorted(parts, key=lambda part: -part.area)[:1]
    for letter in letters:
        letter.path_numbers = piece.path_numbers
    return letters if len(letters) > 1 else [piece]


def _best_cuts(ink: Pixels) -> list[int]:
    """The columns, both ends included, between which the ink reads best as letters; nothing if it never reads well."""
    rows, columns = ink.shape
    cuts = [0, *_thin_columns(ink), columns]
    spans = [
        (left, right)
        for left, right in combinations(cuts, 2)
        if MIN_LETTER_WIDTH * rows <= right - left <= MAX_LETTER_WIDTH * rows
    ]
    best: dict[int, tuple[float, list[int]]] = {0: (1.0, [0])}
    for (left, right), reading in zip(spans, recognise([ink[:, left:right] for left, right in spans]), strict=True):
        chance = sum(chance for text, chance in reading.candidates if text.isalnum() or text in "()[]")
        if left in best and chance >= MIN_CUT_CHANCE:
            severed = np.count_nonzero(ink[:, left]) / rows if left else 0
            score = best[left][0] * chance * CUT_PENALTY * (1 - severed)
            if score > best.get(right, (0.0, []))[0]:
                best[right] = (score, [*best[left][1], right])
    return best.get(columns, (0.0, []))[1]


def _thin_columns(ink: Pixels) -> list[int]:
    """The middles of the valleys in the ink's profile."""
    rows, columns = ink.shape
    profile = np.convolve(np.count_nonzero(ink, axis=0), (0.25, 0.5, 0.25), "same")
    margin, spacing = max(2, round(MIN_LETTER_WIDTH * rows)), max(2, rows // 10)
    chosen: list[int] = []
    for column in (np.argsort(profile[margin : columns - margin], kind="stable") + margin).tolist():
        lowest = profile[column] <= profile[column - 1 : column + 2].min() and profile[column] < MAX_CUT_INK * rows
        if lowest and all(abs(column - other) >= spacing for other in chosen):
            chosen.append(column)
    return sorted(chosen[:MAX_CUTS])
