"""Divides a plate's blobs into text and drawing."""

import math
from collections.abc import Callable
from typing import NamedTuple

from docproc.geometry import Point, connected_groups, enclose, offset
from docproc.sketch.trace.blobs import Blob, joined, neighbours
from docproc.sketch.trace.letters import LIKELY, STICKS, SURE, Letter, Reader, has_letter_build
from docproc.sketch.trace.marks import way_to
from docproc.sketch.trace.repairs import MAX_LETTER_HEIGHT, add_dots, cut_stack, cut_word, free_letters, mend
from docproc.sketch.trace.rows import CAPITAL_EM, Row, Setter
from docproc.sketch.trace.segments import Scale, Segment

MAX_LONE_LETTER_UNITS = 0.8
MIN_LETTER_UNITS = 0.14
MIN_CUT_CHANCE = 0.4
STACK_HEIGHTS = (1.85, 2.35)
MAX_WORD_HEIGHT = 1.75
MIN_NUMERAL_GAP = 0.8
"""In heights of a capital."""


class Page(NamedTuple):
    """What is known of a plate when its text is read."""

    reader: Reader
    scale: Scale
    heights: list[float]
    """Of capitals, that of the atom labels first."""
    pieces: Callable[[Blob], list[Segment]]
    remote: set[Blob]


def read_text(letters: list[Letter], large: list[Blob], page: Page) -> tuple[list[Row], list[Blob]]:
    """The rows of text, and the blobs that are left for lines."""
    height = page.heights[0]
    found, lines = [each for each in letters if each.blob in page.remote], []
    near = add_dots([each for each in letters if each.blob not in page.remote], page.reader)
    for letter in mend(near, page.reader, height):
        if parts := _cut(letter, page):
            found += parts
            lines += _rest(letter.blob, parts, page.scale)
        elif letter.plain or _is_letter(letter, page) or letter.box.height < 0.8 * height:
            found.append(letter)
        elif freed := free_letters(letter.blob, page.pieces(letter.blob), page.reader, height, page.scale):
            found += freed
            lines += _rest(letter.blob, freed, page.scale)
        else:
            found.append(letter)
    for blob in large:
        freed = [] if blob in page.remote else free_letters(blob, page.pieces(blob), page.reader, height, page.scale)
        found += freed
        lines += _rest(blob, freed, page.scale) if freed else [blob]
    found, equals = _with_equals_signs(add_dots(found, page.reader), page)
    setter = Setter(found)
    setter.start_rows([each for each in found if _is_letter(each, page)], page.heights)
    setter.add_marks()
    left = [part for each in found if each not in setter.taken for part in equals.get(each, [each])]
    lines += [each.blob for each in left]
    for stem in _lone_stems(left, lines, list(setter.taken), page):
        setter.rows.append(Row([stem], stem.box.y1, stem.box.height / CAPITAL_EM))
        lines.remove(stem.blob)
    for stems in _numerals([each for each in left if each.blob in lines], lines, list(setter.taken), page):
        setter.rows.append(Row(stems, stems[0].box.y1, stems[0].box.height / CAPITAL_EM))
        lines = [blob for blob in lines if all(blob is not stem.blob for stem in stems)]
    return setter.rows, lines


def _rest(blob: Blob, letters: list[Letter], scale: Scale) -> list[Blob]:
    rest = blob.without([each.blob for each in letters])
    return [each for each in rest if each.extent > max(2.5 * scale.pen, 0.2 * scale.unit)]


def _is_letter(letter: Letter, page: Page) -> bool:
    """Whether it can stand alone."""
    height, unit = letter.box.height, page.scale.unit
    if letter.plain or letter.chance < LIKELY or height < MIN_LETTER_UNITS * unit or not has_letter_build(letter.blob):
        return False
    if letter.chance_of(STICKS) > LIKELY:
        usual = any(0.5 < height / each < 1.18 for each in page.heights) or letter.text in "()[]+*17"
        return (
            usual
            and letter.chance > 0.7
            and height < MAX_LONE_LETTER_UNITS * unit + (letter.text in "()[]") * page.heights[0] / 2
        )
    return height < MAX_LONE_LETTER_UNITS * unit or any(height < 1.25 * each for each in page.heights)


def _cut(letter: Letter, page: Page) -> list[Letter]:
    """The letters of a blob that holds several."""
    box = letter.box
    if letter.plain or (letter.chance > SURE + 0.1 and box.width < 1.45 * box.height):
        return []
    best = max(MIN_CUT_CHANCE, letter.chance**2 * (box.width < 1.6 * box.height))
    found: list[Letter] = []
    fitting = [
        each for each in page.heights if 0.6 * each < box.height < MAX_WORD_HEIGHT * each and box.width > 0.6 * each
    ]
    for height in fitting[:2]:
        word = cut_word(letter.blob, page.reader, height)
        if word.chance > best and (len(word.letters) > 1 or letter.chance < LIKELY):
            best, found = word
        if best > SURE:
            break
    height = page.heights[0]
    if best < 0.6 and letter.reading.touching > 0.15 and height in fitting and box.width < 2.6 * height:
        word = cut_word(letter.blob, page.reader, height, anywhere=True)
        found = word.letters if word.chance > max(best, LIKELY) else found
    if (
        not found
        and STACK_HEIGHTS[0] < box.height / height < STACK_HEIGHTS[1]
        and box.width < MAX_LETTER_HEIGHT * height
    ):
        word = cut_stack(letter.blob, page.reader, height)
        return word.letters if word.chance > LIKELY else []
    return found


def _with_equals_signs(letters: list[Letter], page: Page) -> tuple[list[Letter], dict[Letter, list[Letter]]]:
    """Short level bars one above the other are offered to the rows as one sign. Also gives each sign's bars."""
    height = page.heights[0]
    bars = [each for each in letters if each.plain and 3 * each.box.height <= each.box.width < 1.05 * height]
    signs: dict[Letter, list[Letter]] = {}
    used: set[Letter] = set()
    for i, j in neighbours([each.box for each in bars], 0.3 * height):
        pair = [bars[i], bars[j]]
        if used.isdisjoint(pair) and pair[0].box.x_overlap(pair[1].box) > 0.85 * max(each.box.width for each in pair):
            signs[page.reader.read([joined([each.blob for each in pair])])[0]] = pair
            used.update(pair)
    return [each for each in letters if each not in used] + list(signs), signs


def _is_stem(letter: Letter, height: float) -> bool:
    return letter.plain and abs(letter.blob.axis.way[0]) <= 0.1 and 0.85 < letter.box.height / height < 1.18


def _numerals(left: list[Letter], lines: list[Blob], text: list[Letter], page: Page) -> list[list[Letter]]:
    """I, II and III are bars as tall as capitals that stand clear of everything else."""
    stems = [each for each in left if any(_is_stem(each, height) for height in page.heights[:2])]
    links = neighbours([each.box for each in stems], 0.4 * page.heights[0])
    found = []
    for group in ([stems[index] for index in each] for each in connected_groups(len(stems), links)):
        box, own = enclose(each.box for each in group), {each.blob for each in group}
        zone = box.grown(MIN_NUMERAL_GAP * box.height)
        near = [blob for blob in lines if blob not in own and blob.box.touches(zone)]
        clear = not any(blob.part(zone) for blob in near) and not any(
            each.box.touches(box.grown(box.height / 2)) for each in text
        )
        if clear and len(group) <= len("III") and box.height < 1.1 * min(each.box.height for each in group):
            found.append(group)
    return found


def _lone_stems(left: list[Letter], lines: list[Blob], text: list[Letter], page: Page) -> list[Letter]:
    """A bar as tall as a capital is an I if a bond points at it and it points at no letter itself."""
    height = page.heights[0]
    stems = []
    for stem in left:
        box = stem.box
        if not _is_stem(stem, height):
            continue
        column = box.grown(0.2 * height, 0.55 * height)
        if any(each.box.touches(column) for each in text):
            continue
        near = [blob for blob in lines if blob is not stem.blob and blob.box.gap_to(box) < 0.8 * height]
        ends = [pair for blob in near for each in page.pieces(blob) for pair in ((each.a, each.b), (each.b, each.a))]
        beside = [(a, b) for a, b in ends if abs(a[0] - box.centre[0]) < height and a[1] < box.centre[1] < b[1]]
        doubled = any(abs(a[0] - b[0]) < 0.2 * height for a, b in beside)
        if not doubled and any(_points_at(start, end, box.centre, height) for start, end in ends):
            stems.append(stem)
    return stems


def _points_at(start: Point, end: Point, target: Point, height: float) -> bool:
    if math.dist(start, end) < 0.5 * height:
        return False
    ahead, aside = offset(target, end, way_to(start, end))
    return 0.1 * height < ahead < 1.05 * height and abs(aside) < 0.25 * height
