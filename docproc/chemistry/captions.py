"""Each structure's number or name, from the text beside it."""

import math
import re
from itertools import permutations
from typing import NamedTuple

import numpy as np

from docproc.chemistry.ink import Stroke
from docproc.chemistry.plane import encloses, segments_cross, within
from docproc.chemistry.structure import Scheme, Structure
from docproc.geometry import Box, enclose, runs
from docproc.sketch import Glyph
from docproc.sketch.lines import read_lines
from docproc.sketch.words import Line, Word

MAX_TEXT_REACH_BONDS = 9
MAX_LINE_GAP_EM = 0.8
MAX_GAP_BONDS = 7
MAX_NAME_GAP_BONDS = 4.5
MAX_ODD_NAME_GAP_BONDS = 2.0
"""For a name above its structure or to its right."""
MIN_SIZE_SHARE = 0.78
"""Of the atom labels' size. Atom numbers are smaller."""
MAX_LEADING_EM = 1.0
MAX_NAME_WORDS = 5
MAX_FIGURES = 150
MIN_RULE_BONDS = 5
NO_CAPTION_COST = 7.0
NEXT_CELL_COST = 3.5
ATOM_NUMBER_GAP_BONDS = 0.7
MIN_ATOM_NUMBERS = 4
TICK_STEP = 5

_NUMBER = r"(?:[A-Z][A-Za-z]?-?|(?!0))\d{1,3}(?:[a-z]{1,2}|[A-Z])?['′’]{0,2}"
_ROMAN = r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})[a-z]?"
_RANGE = rf"{_NUMBER}(?:[-–−/](?:{_NUMBER}|[a-z]{{1,2}}))?"
_PREFIX = r"(?:(?:\([^()\s]{1,12}\)|rac|ent|epi|cis|trans|syn|anti|meso|endo|exo)[-–−])*"
_LEADING = re.compile(
    rf"(?:[Cc]ompound |Cpd\.? )?{_PREFIX}\(?(?P<label>{_RANGE}|{_ROMAN}|[A-Z]['′]?)\)?(?=$|[\s,:;(]|\.$|(?<=[a-z])\.\s)"
)
_TRAILING = re.compile(rf"(?:\(|, )(?P<label>{_NUMBER})\)(?![-–−])")
_LAST = re.compile(rf" (?P<label>{_NUMBER})$")
_RESULT_END = re.compile(r"(?:%|ee|er|dr)[\])]*[a-z,\[\]]*$")
_NAME_ENDING = re.compile(r"[a-z ]*(?:[Aa]cid|ester|ether|anhydride|[a-z]{2,}(?:ate|ide))")
_SYSTEMATIC = re.compile(r"\d-[(\[]*[a-z]{4}")
_ITALIC_PREFIX = re.compile(r"(?<![a-z])(?:[a-z]|tert|sec|cis|trans|endo|exo|epi|ent|rac|meso|[a-z]*[^a-z])-$|[^a-z]-$")
_ASIDE = re.compile(r" \([a-z]{4,}[^)]*$")
_LOCANT = re.compile(r"\d[\d,'′]*-[(\[a-z]{3}|\(\d[RSEZ][,\dRSEZ]*\)-\D")
_FORMULA = re.compile(r"(?:[CHNOR]|CO|SO|NH|Br|Cl|Ar|I)-?\d")
_GROUP = re.compile(r"(?:[CN]H|[CNS]O|CF)\d")
_COUNTED = re.compile(r"\s*(?:steps?|examples?|equiv)\b")
_STEREO_PREFIX = re.compile(r"\(\d*[RS](?:, ?\d*[RS])*\) ?[-–−]\S{3}")
_UNIT = re.compile(r"\((?:min|[smhdKV]|nm|ppm|eV|a\.u\.|m/z|[mµμn]M)\)")
_QUANTITY = re.compile(
    r"\s*(?:%|°|o?C\b|h\b|min\b|equiv|eq\b|m?mol|m?g\b|m?L\b|[mµμn]?M\b|steps?\b|examples?\b|:\s?\d+\b(?!%)|[.,]\d|K\b|Å|d\b|nm\b|bar\b|atm\b)"
)
_DERIVATIVE = re.compile(rf"\d[\d,'′]*-[A-Za-z]{{1,8}}\d?-{_NUMBER}")
"""A compound's number with its substituents: 4-Cl-23, which authors also type with a capital I."""
_NAME = re.compile(r"[A-Za-z]{2}[a-z]{2}|[A-Z]{2,}[- ]?\d{2,}|^[A-Z]{3,}\d$|^[A-Z][A-Za-z]?[A-Z]{2,}$")
_NO_NAME = re.compile(
    r"[=%°]|\b(?:Fig(?:ure)?|Scheme|Table|Chart|[Uu]nknown|correlations?|conditions?|products?|examples?|yield|equiv|reflux|steps?|the|of|and|with|from|for|is|are|in|or|to|\w+(?:ation|ative|ysis)|\w+ing)\b",
    re.IGNORECASE,
)


class _Offer(NamedTuple):
    """A piece of text that could be a structure's caption."""

    line: Line
    text: str
    box: Box
    number: bool
    bold: bool
    name: str | None


def text_lines(glyphs: list[Glyph], structures: list[Structure]) -> list[Line]:
    """The lines near the structures, without their atom labels."""
    used = {glyph for structure in structures for glyph in structure.glyphs}
    zones = [structure.box.grown(MAX_TEXT_REACH_BONDS * structure.bond_length) for structure in structures]
    centres = [glyph.start for glyph in glyphs] if zones else []
    found = within(centres, [zone.centre for zone in zones], [math.hypot(z.width, z.height) / 2 for z in zones])
    near = sorted({index for each in found for index in each})
    lines = read_lines([glyphs[index] for index in near if glyphs[index] not in used], MAX_LINE_GAP_EM)
    return [part for line in lines for part in _cut_between_captions(line)]


def _cut_between_captions(line: Line) -> list[Line]:
    """In a tight grid, "5a, 96%" runs on into "5b, 88%"."""

    def is_number(word: Word) -> bool:
        return word.glyphs[0].bold and _LEADING.match(word.text) is not None

    if not is_number(line.words[0]):
        return [line]
    parts = runs(line.words, lambda before, word: is_number(word) and bool(_RESULT_END.search(before.text)))
    return [line.part(words) for words in parts] if len(parts) > 1 else [line]


def _level_glyphs(line: Line) -> list[Glyph | None]:
    """One for each character of `plain_text`; None for a space."""
    found: list[Glyph | None] = []
    for word in line.words:
        kept = _without_superscripts(word)
        found += [None] * bool(found and kept) + [glyph for glyph in kept for _ in glyph.text]
    return found


def _without_superscripts(word: Word) -> list[Glyph]:
    return [g for g, script in zip(word.glyphs, word.scripts, strict=True) if script != "sup" or g.text in "'′’"]


def plain_text(line: Line) -> str:
    """Without superscripts, which in a caption are footnote marks."""
    words = ("".join(glyph.text for glyph in _without_superscripts(word)) for word in line.words)
    return " ".join(word for word in words if word)


def _offer(line: Line) -> _Offer | None:
    text, glyphs = plain_text(line), _level_glyphs(line)
    if _DERIVATIVE.fullmatch(text):
        return _Offer(line, text.replace("CI-", "Cl-"), line.box, True, line.glyphs[-1].bold, None)
    for pattern in (_LEADING, _TRAILING, _LAST):
        match = pattern.match(text) if pattern is _LEADING else pattern.search(text)
        if not match:
            continue
        label, rest = match["label"], text[match.end() :]
        bold = all(glyph.bold for glyph in glyphs[match.start("label") : match.end("label")] if glyph)
        stands_out = bold and not all(glyph.bold for glyph in glyphs if glyph and glyph.text.isalnum())
        if pattern is _LEADING:
            lettered = not any(character.isdigit() for character in label)
            unopened = text[match.end() - 1] == ")" and "(" not in match[0]
            fits = (
                not unopened
                and (stands_out or not _QUANTITY.match(rest))
                and (not lettered or (bold and (not rest or "%" in rest)))
            )
            locant = _LOCANT.match(text) and not stands_out
            fits = fits and not locant and (bold or label[0].isdigit() or not _FORMULA.match(label))
            fits = fits and (bold or not rest[:2].strip().isalpha() or "=" in rest or "%" in rest)
        else:
            short = len(line.words) <= MAX_NAME_WORDS + 1
            fits = (short and (stands_out or pattern is _TRAILING)) or (stands_out and "=" in text)
        if fits and not _GROUP.fullmatch(label) and not _COUNTED.match(rest):
            beside = rest if pattern is _LEADING else text[: match.start()]
            return _Offer(line, label, line.box, True, bold, _name(beside))
    name = _name(text)
    return _Offer(line, name, line.box, False, False, name) if name else None


def _name(text: str) -> str | None:
    name = re.sub(r"\s*[®™]|^(?:\(?[A-Da-d]\)|[A-D] [-–]) ", "", text).strip(" ,;:")
    aside = name.startswith("(") and name.find(")") in (-1, len(name) - 1)
    named = (_NAME.search(name) or _STEREO_PREFIX.match(name)) and len(name.split()) <= MAX_NAME_WORDS
    other = aside or name.startswith(("•", "-", "–")) or _NO_NAME.search(name) or _UNIT.search(name)
    return name if named and not other else None


def _cost(structure: Structure, box: Box, offer: _Offer) -> float | None:
    """In bond lengths: the gap, with more for a place or a look that captions seldom have."""
    length = structure.bond_length
    if box.gap_to(offer.box) > MAX_GAP_BONDS * length:
        return None
    sizes = [glyph.size for glyph in structure.glyphs if glyph.text.isupper()]
    size = sorted(sizes)[len(sizes) // 2] if sizes else 0.6 * length
    gap = structure.gap_to(offer.box) / length
    small = offer.line.size < MIN_SIZE_SHARE * size
    if offer.number and not offer.bold and len(offer.line.words) == 1 and (small or gap < 0.55):
        return None
    if small and gap < 0.55:
        return None
    x, y = offer.box.centre
    aside = abs(x - box.centre[0]) / (box.width / 2 + length)
    beside = offer.box.x_overlap(box) < 0
    distance = (gap + box.gap_to(offer.box) / length) / 2
    # In a row of tall and short structures the captions are level, so straight down may be far.
    straight_down = aside < 0.3 and y > box.y1
    cost = (min(distance, 1.5 + distance / 2) if straight_down else distance) + 1.2 * aside + 1.5 * beside
    cost += 2.2 if y < box.y0 else 1.2 if y < box.centre[1] else 0.0
    if not offer.number and _SYSTEMATIC.search(offer.text) and _is_in_next_cell(offer.box, box, length):
        return distance / 2 + NEXT_CELL_COST
    if not offer.number:
        below, in_row = not beside and y > box.centre[1], offer.box.x0 > box.x1 and box.y0 < y < box.y1
        reach = MAX_NAME_GAP_BONDS if below else MAX_ODD_NAME_GAP_BONDS if in_row or not beside else 0
        return (
            cost + 2.0
            if box.gap_to(offer.box) <= reach * length and (below or not (box.holds((x, y)) or offer.text.isupper()))
            else None
        )
    return cost + 1.0 * (not offer.bold) if cost < 6 else None


def _is_in_next_cell(text: Box, structure: Box, length: float) -> bool:
    """A table of structures and names sets each name to the right, often level with the top of its drawing."""
    level = structure.y0 - length < text.centre[1] < structure.y1
    return level and -length < text.x0 - structure.x1 < MAX_NAME_GAP_BONDS * length


def _follows(upper: Line, lower: Line) -> bool:
    return (
        0 < lower.baseline - upper.baseline < (1 + MAX_LEADING_EM) * upper.size and upper.box.x_overlap(lower.box) > 0
    )


def _is_at_arrow(offer: _Offer, scheme: Scheme) -> bool:
    """Conditions stand above, below or beside a straight arrow."""
    for arrow in scheme.arrows:
        shaft = Box(*(f(arrow.tail[i], arrow.tip[i]) for f in (min, max) for i in (0, 1)))
        level = shaft.width > shaft.height
        along = shaft.x0 < offer.box.centre[0] < shaft.x1 if level else shaft.y0 < offer.box.centre[1] < shaft.y1
        thin = min(shaft.width, shaft.height) < offer.line.size
        if not arrow.curved and along and thin and shaft.gap_to(offer.box) < (2 if level else 1) * offer.line.size:
            return True
    return False


def _is_ruled_off(box: Box, offer: _Offer, rules: list[Stroke]) -> bool:
    return any(segments_cross(box.centre, offer.box.centre, rule.a, rule.b) for rule in rules)


def _is_annotation(offer: _Offer, structure: Structure, box: Box) -> bool:
    """An atom's number or a ring's letter."""
    length = structure.bond_length
    worded = len(offer.line.words) > 1 and not all(word.text[0].isdigit() for word in offer.line.words)
    if worded or not box.grown(length).holds(offer.box.centre):
        return False
    gap = structure.gap_to(offer.box) / length
    centred = offer.box.y0 > box.y1 and abs(offer.box.centre[0] - box.centre[0]) < 0.25 * box.width
    if offer.bold and centred and not structure.numbered:
        return False
    if offer.number and (gap < 1.2 if structure.numbered and not offer.bold else gap < 0.45 and len(offer.text) == 1):
        return True
    return any(encloses([atom.at for atom in ring], offer.box.centre) for ring in structure.rings)


def _atom_numbers(offers: list[_Offer], structure: Structure) -> list[_Offer]:
    """Many numbers close round one structure count its atoms, even in bold."""
    reach = ATOM_NUMBER_GAP_BONDS * structure.bond_length
    numbers = [each for each in offers if each.number and len(each.line.words) == 1] if structure.numbered else []
    bold = [each for each in numbers if each.bold and structure.gap_to(each.box) < reach]
    return bold if len(bold) >= MIN_ATOM_NUMBERS else []


def _tick_labels(offers: list[_Offer]) -> set[Line]:
    """Round numbers that rise evenly along a row belong to an axis, over which a structure may be drawn."""
    plain = [o for o in offers if not o.bold and o.line.text.isdecimal() and int(o.line.text) % TICK_STEP == 0]
    found: set[Line] = set()
    for first, last in permutations(plain[:MAX_FIGURES], 2):
        level = abs(first.line.baseline - last.line.baseline) < 0.2 * first.line.size
        if level and first.box.x1 < last.box.x0 and int(first.line.text) < int(last.line.text):
            mean, place = (int(first.line.text) + int(last.line.text)) / 2, enclose([first.box, last.box]).centre
            for middle in (each for each in plain if each.box.holds(place) and int(each.line.text) == mean):
                found |= {first.line, middle.line, last.line}
    return found


def _chosen(structures: list[Structure], offers: list[_Offer], strokes: list[Stroke]) -> dict[int, _Offer]:
    """The pairing that costs least in all, so that a column of structures keeps its labels on one side."""
    from scipy.optimize import linear_sum_assignment

    boxes = [structure.box for structure in structures]
    numbering = {offer.line for structure in structures for offer in _atom_numbers(offers, structure)}
    offers = [offer for offer in offers if offer.line not in numbering]
    offers = [o for o in offers if not any(_is_annotation(o, *pair) for pair in zip(structures, boxes, strict=True))]
    costs = np.full((len(structures), len(offers) + len(structures)), NO_CAPTION_COST)
    costs[:, : len(offers)] = 2 * NO_CAPTION_COST
    for i, structure in enumerate(structures):
        shortest = max(boxes[i].width, MIN_RULE_BONDS * structure.bond_length)
        rules = [each for each in strokes if each.length > shortest]
        for j, offer in enumerate(offers):
            if (cost := _cost(structure, boxes[i], offer)) is not None and not _is_ruled_off(boxes[i], offer, rules):
                costs[i, j] = cost
    return {int(i): offers[j] for i, j in zip(*linear_sum_assignment(costs), strict=True) if j < len(offers)}


def attach_captions(scheme: Scheme, strokes: list[Stroke]) -> None:
    """`strokes` include the rules and frames that keep a caption from a structure."""
    offers = [offer for line in scheme.lines if (offer := _offer(line))]
    offers = [offer for offer in offers if offer.bold or not _is_at_arrow(offer, scheme)]
    figures = [offer.line for offer in offers if offer.line.text.isdigit() and not offer.bold]
    in_columns = {line for pair in permutations(figures[:MAX_FIGURES], 2) if _follows(*pair) for line in pair}
    data = in_columns | _tick_labels(offers)
    offers = [offer for offer in offers if offer.line not in data]
    structures = [structure for structure in scheme.structures if not structure.defines]
    chosen = _chosen(structures, offers, strokes)
    taken = {offer.line for offer in chosen.values()}
    by_line = {offer.line: offer for offer in offers}
    boxes = [structure.box for structure in scheme.structures]
    for i, offer in chosen.items():
        structure = structures[i]
        structure.caption = _block(offer.line, scheme.lines, taken, boxes)
        above = [
            each.line
            for each in offers
            if not each.number and each.line not in taken and _follows(each.line, offer.line)
        ]
        structure.caption[:0] = [line for line in above[:1] if line.box.y0 > structure.box.centre[1]]
        listed = [by_line[line] for line in structure.caption if line in by_line]
        numbers = [each.text for each in listed if each.number and (each is offer or each.bold >= offer.bold)]
        structure.labels = list(dict.fromkeys(numbers))
        structure.name = _whole_name(structure.caption, by_line)


def _whole_name(caption: list[Line], offers: dict[Line, _Offer]) -> str | None:
    """The first name in the caption, with the lines that it runs on into."""
    name = ""
    for line in caption:
        offer, text = offers.get(line), plain_text(line)
        if not name:
            name = (offer.name if offer else None) or ""
        elif aside := _ASIDE.search(name):
            return name[: aside.start()]
        elif name.endswith("-") and text[:1].islower() and not _ITALIC_PREFIX.search(name):
            name = name[:-1] + text
        elif name.endswith("-") or sum(map(name.count, "([")) > sum(map(name.count, ")]")):
            name += text
        elif _NAME_ENDING.fullmatch(text):
            name += " " + text
        else:
            break
    return name.removesuffix(".") or None


def _block(first: Line, lines: list[Line], taken: set[Line], structures: list[Box]) -> list[Line]:
    """A caption's first line with those that follow closely under it."""
    block = [first]
    for line in lines:
        if line not in taken and _follows(block[-1], line):
            span = enclose([block[-1].box, line.box])
            if not any(
                box.holds(line.box.centre) and not box.touches(first.box) for box in structures
            ) and span.width < 3 * max(first.box.width, 8 * first.size):
                block.append(line)
    return block
