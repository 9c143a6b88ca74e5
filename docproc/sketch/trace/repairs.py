"""Letters that are not one blob each: broken into pieces, run together, or stuck to a bond."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from docproc.geometry import Box, bounds, connected_groups, enclose
from docproc.sketch.trace.blobs import Blob, cropped, find_blobs, joined, neighbours
from docproc.sketch.trace.letters import ALPHANUMERIC, STICKS, SURE, Letter, Reader
from docproc.sketch.trace.segments import Scale, Segment, cosine_at

# Lengths are in heights of a capital.
MAX_BREAK = 0.14
MAX_DOT_GAP = 0.32
MAX_PIECES = 4
MAX_LETTER_HEIGHT = 1.42
MIN_LETTER_HEIGHT = 0.42
LETTER_WIDTHS = (0.1, 1.5)
MAX_CUT_INK = 0.5
MIN_CUT_SPACING = 0.11
MAX_WORD_WIDTH = 12
MAX_LETTER_LINE = 1.4
MAX_KNOT_HEIGHT = 3.2
CUT_PENALTY = 0.8
STEM_CHANCE = 0.5
MAX_SHORT_PIECES = 200
MIN_BOND_UNITS = 0.3
MAX_KNOT_TRIALS = 3
MAX_TRIMMED = 8
MIN_PART_CHANCE = 0.25
MIN_FREED_CHANCE = 0.6
IN_PARTS = "%:;®⊕⊖"
WORD_CHARACTERS = ALPHANUMERIC + "()[]+,"


class Word(NamedTuple):
    chance: float
    """For each letter, as a geometric mean."""
    letters: list[Letter]


def mend(letters: list[Letter], reader: Reader, height: float) -> list[Letter]:
    """Puts the pieces of broken letters together, and the parts of i and %."""
    small = [each for each in letters if each.blob.extent < MAX_LETTER_HEIGHT * height]
    near: dict[int, list[int]] = {}
    for i, j in neighbours([each.box for each in small], MAX_DOT_GAP * height):
        if _may_be_pieces(small[i], small[j], height):
            near.setdefault(i, []).append(j)
            near.setdefault(j, []).append(i)
    groups = [[small[index] for index in group] for group in _linked_sets(near, [each.box for each in small], height)]
    wholes = reader.read([joined([each.blob for each in group]) for group in groups], repaired=True)
    gains = [_gain(whole, group, height) for whole, group in zip(wholes, groups, strict=True)]
    used: set[Letter] = set()
    made = []
    for index in sorted(range(len(groups)), key=lambda each: -gains[each]):
        if gains[index] > 0 and used.isdisjoint(groups[index]):
            used.update(groups[index])
            wholes[index].repaired = wholes[index].text not in IN_PARTS
            made.append(wholes[index])
    return [each for each in letters if each not in used] + made


def add_dots(letters: list[Letter], reader: Reader) -> list[Letter]:
    """Gives i and j their dots, in type of any size."""
    stems = [each for each in letters if each.box.height > 1.5 * each.box.width or each.chance_of("iljI1ι") > 0.3]
    dots = [each for each in letters if each.blob.solid and each.blob.axis.length < 1.8 * each.blob.axis.width]
    if not dots:
        return letters
    x0, y0, x1, y1 = np.array([each.box for each in dots]).T
    pairs = []
    for stem in stems:
        box, rise = stem.box, stem.box.y0 - y1
        above = (rise > -1) & (rise < 0.5 * box.height) & (x1 > box.x0) & (x0 < box.x1 + 0.15 * box.height)
        sized = (y1 - y0 < 0.45 * box.height) & (x1 - x0 > 0.6 * stem.blob.pen)
        pairs += [(stem, dots[index]) for index in np.flatnonzero(above & sized)[:1]]
    wholes = reader.read([joined([stem.blob, dot.blob]) for stem, dot in pairs])
    kept: dict[Letter, Letter | None] = {}
    for (stem, dot), whole in zip(pairs, wholes, strict=True):
        if whole.chance_of("ij") > 0.4 and stem not in kept and dot not in kept:
            kept |= {stem: whole, dot: None}
    return [found for each in letters if (found := kept.get(each, each))]


def _is_whole(letter: Letter, height: float) -> bool:
    return letter.chance > SURE and letter.chance_of(STICKS) < 0.5 and letter.box.height > MIN_LETTER_HEIGHT * height


def _may_be_pieces(first: Letter, second: Letter, height: float) -> bool:
    a, b = first.box, second.box
    if _is_whole(first, height) and _is_whole(second, height):
        return a.x_overlap(b) > 0.3 * min(a.width, b.width) and a.y_overlap(b) > 0
    dotted = a.x_overlap(b) > -1 and min(first.blob.extent, second.blob.extent) < 0.3 * height
    return dotted or a.gap_to(b) <= max(1.0, MAX_BREAK * height)


def _linked_sets(near: dict[int, list[int]], boxes: list[Box], height: float) -> list[tuple[int, ...]]:
    """The sets of neighbours that are no larger than a letter."""
    found: list[tuple[int, ...]] = []
    latest: list[tuple[int, ...]] = [(index,) for index in near]
    for _ in range(MAX_PIECES - 1):
        grown = {tuple(sorted((*each, new))) for each in latest for old in each for new in near[old] if new not in each}
        spans = {each: enclose(boxes[index] for index in each) for each in sorted(grown)}
        latest = [each for each, box in spans.items() if max(box.width, box.height) < MAX_LETTER_HEIGHT * height]
        found += latest
    return found


def _gap(first: Blob, second: Blob) -> float:
    """Between the nearest pixels."""
    a, b = (np.argwhere(each.mask) + np.array([each.y, each.x]) for each in (first, second))
    return math.sqrt(float(np.square(a[:, None] - b[None]).sum(axis=2).min())) - 1


def _gain(whole: Letter, pieces: list[Letter], height: float) -> float:
    """Above 0 where the pieces read better as one."""
    if whole.chance_of(IN_PARTS) > 0.6:
        return len(pieces) + whole.chance
    chance = whole.chance_of(ALPHANUMERIC)
    if chance < 0.7 or not MIN_LETTER_HEIGHT * height < whole.box.height < 1.2 * height:
        return 0.0
    body = max(pieces, key=lambda each: each.blob.area)
    if _is_whole(body, height) and body.box.height > 0.85 * whole.box.height:
        rest = [each for each in pieces if each is not body]
        beside = any(each.box.height > 0.8 * body.box.height and each.box.x_overlap(body.box) <= 0 for each in rest)
        if (beside and body.text in "Cc") or (whole.text == body.text and whole.box.area > 1.25 * body.box.area):
            return 0.0
    limit = max(1.5, MAX_BREAK * height)
    links = [(i, j) for i, j in combinations(range(len(pieces)), 2) if _gap(pieces[i].blob, pieces[j].blob) <= limit]
    if len(connected_groups(len(pieces), links)) > 1:
        return 0.0
    apart = math.prod(each.chance if _is_whole(each, height) else 0.6 for each in pieces)
    return chance + 0.15 * len(pieces) if chance > apart else 0.0


def _cut_columns(blob: Blob, height: float, anywhere: bool) -> list[int]:
    """Both edges, and the valleys in the ink's profile with their flanks."""
    columns = blob.mask.shape[1]
    ink = blob.mask.sum(axis=0).astype(np.float64)
    smooth = np.convolve(ink, (0.25, 0.5, 0.25), "same")
    spacing, chosen = max(2, round(MIN_CUT_SPACING * height)), [0, columns]
    for column in np.argsort(smooth, kind="stable").tolist():
        around = smooth[max(0, column - spacing) : column + spacing + 1]
        valley = smooth[column] <= around.min() + 0.06 * height and around.max() > smooth[column] + 0.08 * height
        thin = smooth[column] < MAX_CUT_INK * height or around.max() > 1.25 * smooth[column]
        if (anywhere or (valley and thin)) and all(abs(column - other) >= spacing for other in chosen):
            chosen.append(column)
    return sorted(chosen)


def _is_bond_stub(blob: Blob, left: int, right: int, height: float) -> bool:
    """Whether these columns hold only a level line or two, halfway up."""
    rows = np.flatnonzero(blob.mask[:, left:right].any(axis=1))
    middle = (rows[0] + rows[-1]) / 2 if len(rows) else 0
    thin = blob.mask[:, left:right].sum(axis=0).max() < 0.3 * height
    return bool(thin and right - left > 0.2 * height and 0.2 * height < middle < blob.mask.shape[0] - 0.2 * height)


def _main_part(blob: Blob, left: int, right: int) -> Blob | None:
    """The ink between two columns, without the crumbs of the neighbours."""
    parts = find_blobs(np.ascontiguousarray(blob.mask[:, left:right]), blob.x + left, blob.y)
    most = max((part.area for part in parts), default=0)
    return joined([part for part in parts if part.area > 0.2 * most]) if parts else None


def _part_chance(letter: Letter, height: float) -> float:
    """A piece of a letter often looks like a small or a narrow one."""
    share = letter.box.height / height
    if not MIN_LETTER_HEIGHT < share < MAX_LETTER_HEIGHT:
        return 0.0
    if letter.blob.area > 0.65 * letter.box.area and 0.85 < share < 1.2 and 0.08 < letter.box.width / height < 0.25:
        return STEM_CHANCE
    chance = letter.chance_of(WORD_CHARACTERS) - 0.35 * letter.chance_of("lIi1jJrt()[],LT7")
    return chance * (0.4 if share < 0.82 and letter.text.isupper() and letter.text not in "COSVWXZ" else 1)


def cut_word(blob: Blob, reader: Reader, height: float, anywhere: bool = False) -> Word:
    """The letters from left to right that the ink reads best as. Stubs of level bonds are passed over."""
    if blob.box.width > MAX_WORD_WIDTH * height:
        return Word(0.0, [])
    cuts = _cut_columns(blob, height, anywhere)
    spans = [
        span for span in combinations(cuts, 2) if LETTER_WIDTHS[0] < (span[1] - span[0]) / height < LETTER_WIDTHS[1]
    ]
    parts = {span: part for span in spans if (part := _main_part(blob, *span))}
    read = dict(zip(parts, reader.read(list(parts.values()), repaired=True), strict=True))
    best = {0: Word(1.0, [])}
    for left, right in combinations(cuts, 2):
        if left not in best:
            continue
        so_far, letter = best[left], read.get((left, right))
        severed = int((blob.mask[:, left] & blob.mask[:, left - 1]).sum()) / height if left else 0.0
        cost = so_far.chance * CUT_PENALTY * max(0.6, 1 - 0.7 * severed)
        options = [best.get(right, Word(0.0, []))]
        if letter and (chance := _part_chance(letter, height)) > MIN_PART_CHANCE:
            options.append(Word(cost * chance, [*so_far.letters, letter]))
        if right - left < 4 * height and _is_bond_stub(blob, left, right, height):
            options.append(Word(cost * 0.7, so_far.letters))
        if (option := max(options, key=lambda each: each.chance)).chance:
            best[right] = option
    chance, letters = best.get(cuts[-1], Word(0.0, []))
    if not any(each.chance_of(STICKS) < 0.5 for each in letters) and len(letters) < 2:
        return Word(0.0, [])
    return Word(chance ** (1 / len(letters)) / CUT_PENALTY, letters)


def cut_stack(blob: Blob, reader: Reader, height: float) -> Word:
    """Two letters that touch one above the other, as H does N."""
    middle, reach = blob.mask.shape[0] // 2, max(1, round(0.12 * height))
    best = Word(0.0, [])
    for row in range(middle - reach, middle + reach + 1, max(1, reach // 2)):
        halves = [cropped(blob.mask[:row], blob.x, blob.y), cropped(blob.mask[row:], blob.x, blob.y + row)]
        letters = reader.read([half for half in halves if half], repaired=True)
        chance = math.sqrt(math.prod(each.chance_of("HNCOSPB") for each in letters))
        best = max(best, Word(chance, letters), key=lambda each: each.chance)
    return best


def free_letters(blob: Blob, pieces: list[Segment], reader: Reader, height: float, scale: Scale) -> list[Letter]:
    """The letters among a drawing's lines. They show as knots of pieces that are too short for bonds."""
    longest = min(MAX_LETTER_LINE * height, max(0.85 * scale.unit, 1.15 * height))
    short = [each for each in pieces if each.length < longest]
    if len(short) > MAX_SHORT_PIECES or max((each.length for each in pieces), default=0) < MIN_BOND_UNITS * scale.unit:
        return []
    links = [
        (i, j) for i, j in combinations(range(len(short)), 2) if not set(short[i].nodes).isdisjoint(short[j].nodes)
    ]
    found: list[Letter] = []
    for group in connected_groups(len(short), links):
        knot = [short[index] for index in group]
        box = bounds(end for each in knot for end in (each.a, each.b))
        tall = 0.45 * height < box.height < MAX_KNOT_HEIGHT * height
        if len(knot) < 2 or not tall or sum(each.length for each in knot) < 1.1 * height or _is_corner(knot, scale):
            continue
        inks = list(_knot_inks(blob, knot, pieces, height, scale.pen))
        trials = reader.read(inks, repaired=True)
        if not any(_part_chance(each, height) > SURE for each in trials):
            trials += reader.read([part for ink in inks[:MAX_TRIMMED] for part in _trimmed(ink, height)], repaired=True)
        words = [Word(_part_chance(each, height), [each]) for each in trials]
        wide = [each for each in trials if each.box.width > height and each.chance < SURE]
        wide.sort(key=lambda each: -each.reading.touching * each.blob.area)
        words += [cut_word(each.blob, reader, height) for each in wide[:MAX_KNOT_TRIALS]]
        words = [word for word in words if word.chance > MIN_FREED_CHANCE and _has_capital(word, height)]
        if words:
            letters = max(
                words, key=lambda word: word.chance * sum(each.blob.area for each in word.letters) ** 0.5
            ).letters
            found += [each for each in letters if not any(each.box.grown(-1).touches(old.box) for old in found)]
    return found


def _trimmed(ink: Blob, height: float) -> Iterator[Blob]:
    """Without a thin stub at one side or at both."""
    body = np.flatnonzero(ink.mask.sum(axis=0) > 0.4 * height)
    if not len(body):
        return
    x0, y0, x1, y1 = ink.box
    left, right = x0 + max(0, int(body[0]) - 1), x0 + int(body[-1]) + 2
    for start, stop in dict.fromkeys(((left, x1), (x0, right), (left, right))):
        if 0.4 * height < stop - start < x1 - x0 - 1 and (part := ink.part(Box(start, y0, stop, y1))):
            yield part


def _is_corner(knot: list[Segment], scale: Scale) -> bool:
    """Short bonds that meet as bonds do. Letters have curves, crossbars or sharper angles."""
    arms = [each for each in knot if each.length > 2 * scale.pen]
    cosines = [
        cosine_at(first, second, node)
        for first, second in combinations(arms, 2)
        for node in set(first.nodes) & set(second.nodes)
    ]
    return len(arms) <= 3 and all(cosine < -0.2 for cosine in cosines)


def _has_capital(word: Word, height: float) -> bool:
    capitals = [each for each in word.letters if each.chance_of("NHOCSFPBRMEAoc0s") > 0.6]
    return any(0.82 < each.box.height / height < 1.2 for each in capitals)


def _knot_inks(blob: Blob, knot: list[Segment], pieces: list[Segment], height: float, pen: float) -> Iterator[Blob]:
    """The ink of a knot in each band that its letters may lie in, without the lines that leave the band."""
    ends = [end for each in knot for end in (each.a, each.b)]
    span = bounds(ends).grown(pen + 0.15 * height)
    edge = pen / 2 + 0.5
    tops = sorted({round(y - edge) for _, y in ends} | {round(y + edge - height) for _, y in ends})
    seen = set()
    for top in tops:
        for depth in (1.0, 1.35):
            band = Box(span.x0, top - 1, span.x1, top + depth * height + 1)
            inside = [each for each in knot if band.grown(0.5).holds(each.a) and band.grown(0.5).holds(each.b)]
            if len(inside) < 2 or bounds(end for each in inside for end in (each.a, each.b)).height < 0.45 * height:
                continue
            if (key := tuple(map(id, inside))) in seen:
                continue
            seen.add(key)
            part = blob.part(band)
            if part is None:
                continue
            others = [
                each for each in pieces if each not in inside and bounds((each.a, each.b)).grown(pen).touches(band)
            ]
            upright = [each for each in others if abs(each.way[0]) < 0.1]
            for spared in ([], upright) if upright else ([],):
                if ink := _nearer_to(part, inside + spared, [each for each in others if each not in spared], pen):
                    yield ink


def _nearer_to(part: Blob, own: list[Segment], others: list[Segment], pen: float) -> Blob | None:
    def distances(segments: list[Segment]) -> "np.ndarray":
        canvas = np.ones(part.mask.shape, np.uint8)
        lines = [(each.points - (part.x, part.y)).astype(np.int32) for each in segments]
        return cv2.distanceTransform(cv2.polylines(canvas, lines, False, 0), cv2.DIST_L2, 3)

    mine = distances(own)
    kept = (mine <= pen / 2 + 0.5) | ((mine < distances(others)) & (mine < 2.5 * pen))
    return cropped(part.mask & kept, part.x, part.y)
