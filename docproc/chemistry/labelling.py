"""The words that bonds point at into labelled atoms.

A word is read in the ways that drawings call for, until one fits the valences: as it stands, with what is stacked on
it, without the atom numbers that touch it, or as two labels that run into each other.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from docproc.chemistry import UNKNOWN_LABEL
from docproc.chemistry.labels.abbreviations import ambiguous_name
from docproc.chemistry.labels.bonding import Attachment
from docproc.chemistry.labels.formula import Fragment, generic_fragment, parse_label
from docproc.chemistry.labels.spelling import Spelling, spellings
from docproc.chemistry.labels.tokens import METAL, VALENCES
from docproc.chemistry.labels.words import Letter, Tag
from docproc.chemistry.plane import distance_to_box, moved
from docproc.chemistry.skeleton import Anchor, Skeleton
from docproc.chemistry.structure import Atom, Doubt, bonds_by_atom
from docproc.geometry import Point, offset

NUMBERING = re.compile(
    r"\(?[\dlI]{0,2}\d[\dlI]?[a-zαβ]{0,2}['′’´`″\"]{0,3}\)?[,.;:]?|[A-GI-Z]-\d{1,2}[a-z]?['′’]*|[a-zα-ω]['′’]?|[*†‡#]"
)
_COUNT = re.compile(r"(?<=[)\]])[kmnpxy](?![a-z])")
"""The n of (CH2)n."""
_NUMBERED_ELEMENT = re.compile(r"\d+[A-Z].*|[CNOS]\d+")
"""Among atom numbers, 13NH is no isotope and S2 no disulfide."""
_EITHER_END = re.compile(r"(?:.+(?<![CNOH])|H3C)[OS](?:CH2)?C[OS]")
"""Drawing programs mirror OCOMe to MeOCO, which people write for CO2Me."""
MIN_WHOLE_BOND = 0.88
"""A stroke of this many bond lengths has not been cut short for a label."""
STACK_RISE_EM = (0.6, 1.3)
MAX_STACK_SHIFT_EM = 0.35
MIN_GLYPH_CERTAINTY = 0.6
MIN_RIVAL_CHANCE = 0.2
MIN_SPELLING_CHANCE = 0.003
UNUSUAL_PRIOR = 0.3
MAX_DOUBTFUL_GAP_EM = 0.3
MAX_DASHED_BONDS = 2.4
MAX_SPLIT_GAP_EM = 0.5
MIN_NUMBERED_ATOMS = 2


class _Reading(NamedTuple):
    text: str
    fragment: Fragment
    letters: list[Letter]
    doubts: tuple[Doubt, ...] = ()


@dataclass
class Site:
    """A label before it is read."""

    atom: Atom
    tag: Tag
    anchors: list[Anchor]
    stacked: list[Tag] = field(default_factory=list)


def place_labels(skeleton: Skeleton, tags: Sequence[Tag], length: float) -> list[Site]:
    """Makes one atom of each word that is an atom label. Atom numbers and captions leave their ends bare."""
    free = [tag for tag in tags if tag not in skeleton.anchors and len(tag.letters) <= 6]
    order = {bond: index for index, bond in enumerate(skeleton.bonds)}
    sites = []
    for whole, all_anchors in skeleton.anchors.items():
        for tag, anchors in _parts(whole, sorted(all_anchors, key=lambda anchor: order[anchor.bond])):
            site = Site(Atom(anchors[0].letter.glyph.box.centre), tag, anchors, _stacked(tag, anchors, free))
            if tag.has_capital and not can_be_read(site, 0):
                _repair(site, free)
            if _is_label(site, length):
                for anchor in site.anchors:
                    anchor.bond.atoms[anchor.side] = site.atom
                    anchor.bond.ends[anchor.side] = _meeting_point(anchor)
                sites.append(site)
            elif _may_be_label(site):
                doubt = Doubt(f"a bond ends at the word {tag.text}, which was not read as its label", 0.8)
                anchors[0].bond.atoms[anchors[0].side].doubts.append(doubt)
    return sites


def _repair(site: Site, free: list[Tag]) -> None:
    """A label may be spaced so widely that it falls apart, or a stray line may happen to end at it."""
    tag, anchors = site.tag, site.anchors
    for other in (each for each in free if abs(each.main.baseline - tag.main.baseline) < 0.3 * tag.size):
        left, right = sorted((tag, other), key=lambda each: each.letters[0].left)
        if 0 < right.letters[0].left - left.letters[-1].right < MAX_SPLIT_GAP_EM * tag.size and other.has_capital:
            whole = Tag.of(left.letters + right.letters)
            if _as_written(whole, anchors, 0):
                site.tag = whole
                return
    for stray in anchors if len(anchors) > 1 else ():
        rest = [anchor for anchor in anchors if anchor is not stray]
        if (
            not stray.letter.glyph.text.isupper()
            and all(a.letter.glyph.text.isupper() for a in rest)
            and _as_written(tag, rest, 0)
        ):
            site.anchors = rest
            site.atom.doubts.append(Doubt(f"a line that ends at {tag.text} was not read as its bond", 0.8))
            return


def _may_be_label(site: Site) -> bool:
    anchor = site.anchors[0]
    gap = distance_to_box(anchor.bond.ends[anchor.side], anchor.letter.glyph.box)
    at_an_end = anchor.letter in (site.tag.letters[0], site.tag.letters[-1])
    return (
        at_an_end and site.tag.text.isalpha() and len(site.tag.text) > 1 and gap < MAX_DOUBTFUL_GAP_EM * site.tag.size
    )


def drop_contacts(skeleton: Skeleton, sites: list[Site], length: float) -> None:
    """A dashed line to an atom that has its bonds already is a contact or a bond in the making; a long one points."""
    bonded = {site.atom for site in sites if site.tag.text == "H" and len(site.anchors) > 1}
    labels, neighbours = {site.atom for site in sites}, bonds_by_atom(skeleton.bonds)
    bonded |= {atom for atom, bonds in neighbours.items() if atom not in labels and sum(b.order for b in bonds) > 4}
    contacts = [
        bond
        for bond in skeleton.bonds
        if bond.style == "dashed"
        and (not bonded.isdisjoint(bond.atoms) or math.dist(*bond.ends) > MAX_DASHED_BONDS * length)
    ]
    for atom in (atom for bond in contacts for atom in bond.atoms):
        atom.doubts.append(Doubt("a dashed line was not read as a bond", 0.85))
    skeleton.bonds = [bond for bond in skeleton.bonds if bond not in contacts]
    for site in sites:
        site.anchors = [anchor for anchor in site.anchors if anchor.bond not in contacts]


def _meeting_point(anchor: Anchor) -> Point:
    """Level with the letter's centre on the bond's own line, which keeps the bond's direction as drawn."""
    stroke, end = max(anchor.bond.strokes, key=lambda each: each.length), anchor.bond.ends[anchor.side]
    return moved(end, stroke.way, offset(anchor.letter.glyph.box.centre, end, stroke.way)[0])


def _parts(tag: Tag, anchors: list[Anchor]) -> list[tuple[Tag, list[Anchor]]]:
    """Two labels that touch are cut where both can be read."""
    places = sorted({tag.letters.index(anchor.letter) for anchor in anchors})
    if len(places) < 2 or _as_written(tag, anchors, 0):
        return [(tag, anchors)]
    cuts = sorted(range(places[0] + 1, places[-1] + 1), key=lambda i: tag.letters[i - 1].right - tag.letters[i].left)
    for cut in cuts:
        halves = [Tag.of(letters) for letters in (tag.letters[:cut], tag.letters[cut:])]
        parts = [(half, [each for each in anchors if each.letter in half.letters]) for half in halves]
        if all(
            NUMBERING.fullmatch(half.text) or any(_trimmed(half, own, 0)) or _as_written(half, own, 0)
            for half, own in parts
        ):
            return parts
    return [(tag, anchors)]


def _stacked(tag: Tag, anchors: list[Anchor], free: list[Tag]) -> list[Tag]:
    """The words directly above and below the letter that the bonds point at, nearest first."""
    letter = anchors[0].letter
    centre = (letter.left + letter.right) / 2
    found = []
    for other in free:
        rise = abs(other.main.baseline - tag.main.baseline) / tag.size
        if STACK_RISE_EM[0] < rise < STACK_RISE_EM[1] and other.main.glyph.angle == tag.main.glyph.angle:
            shift = min(abs((each.left + each.right) / 2 - centre) for each in other.letters) / tag.size
            if shift < MAX_STACK_SHIFT_EM and 0.75 < other.size / tag.size < 1.3:
                found.append((rise + shift, other))
    return [other for _, other in sorted(found, key=lambda pair: pair[0])]


def _is_label(site: Site, length: float) -> bool:
    tag, anchors = site.tag, site.anchors
    if not any(character.isalnum() for character in tag.text):
        return tag.text in ("*", "∗", "?") and tag.size > 0.4 * length
    drawn = min(max(stroke.length + stroke.slack / 2 for stroke in anchor.bond.strokes) for anchor in anchors)
    cut_short = drawn < MIN_WHOLE_BOND * length or len(anchors) > 1
    if NUMBERING.fullmatch(tag.text):
        return cut_short and tag.text in ("0", "o", "l", "1", "s", "c", "x") and bool(_as_written(tag, anchors, 0))
    if cut_short:
        return True
    readable = _as_written(tag, anchors, 0) or any(_trimmed(tag, anchors, 0))
    return bool(readable) or (len(tag.letters) <= 4 and tag.has_capital and not tag.text[0].isdigit())


def _attachments(tag: Tag, spelling: Spelling, anchors: list[Anchor]) -> list[Attachment]:
    places = []
    for anchor in anchors:
        gaps = [abs(letter.left - anchor.letter.left) for letter in tag.letters]
        index = gaps.index(min(gaps))
        places.append(Attachment(len("".join(spelling.pieces[:index])), min(anchor.bond.order, 3)))
    return places


def _as_written(tag: Tag, anchors: list[Anchor], charge: int, stacked: Tag | None = None) -> _Reading | None:
    sign = "" if not charge else "+" if charge > 0 else "-"
    suffixes = [each.text for each in spellings(stacked)[:3]] if stacked else [""]
    found: list[tuple[Spelling, str, Fragment]] = []
    for spelling in spellings(tag):
        if spelling.chance < (MIN_RIVAL_CHANCE * found[0][0].chance if found else MIN_SPELLING_CHANCE):
            break
        for suffix in suffixes:
            text = spelling.text + suffix + sign
            fragment = parse_label(text, _attachments(tag, spelling, anchors))
            if fragment and not _is_acronym(text, fragment):
                found.append((spelling, text, fragment))
                break
    if not found:
        return None
    spelling, text, fragment = max(found, key=lambda each: each[0].chance * _prior(each[2]))
    rivals = [each for each in found if each[2] != fragment and each[0].certainty < spelling.certainty]
    doubts = []
    if spelling.certainty < MIN_GLYPH_CERTAINTY or any(
        each[0].certainty > 0.25 and not each[2].names for each in rivals
    ):
        doubts.append(Doubt(f"doubtful glyph in the label {text}", 0.5 + spelling.certainty / 3))
    return _Reading(text, fragment, tag.letters + (stacked.letters if stacked else []), tuple(doubts))


def _is_acronym(text: str, fragment: Fragment) -> bool:
    """Nearly any row of capitals can be parsed, with rare generic names and atoms in their highest valence."""
    return len(text) > 3 and text.isalpha() and text.isupper() and any(name in "EGJMTUV" for name in fragment.names)


def _prior(fragment: Fragment) -> float:
    """Misread letters make an unusual generic name or a metal all too easily."""
    unusual = any(name[0] not in "RX" and not name[1:2].isalpha() for name in fragment.names)
    return UNUSUAL_PRIOR if unusual or METAL.search(fragment.smiles) else 1.0


def _trimmed(tag: Tag, anchors: list[Anchor], charge: int, stacked: Tag | None = None) -> Iterator[_Reading]:
    """Readings without a number or note at either end, the least cut first."""
    count = len(tag.letters)
    spans = [(start, end) for start in range(min(count, 5)) for end in range(max(start + 1, count - 4), count + 1)]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1])[1:]:
        if start and all(each.glyph.text.isdigit() for each in tag.letters[start - 1 : start + 1]):
            continue
        cut = ["".join(each.glyph.text for each in part) for part in (tag.letters[:start], tag.letters[end:])]
        if all(not text or NUMBERING.fullmatch(text) or not text.strip(",.;:'′’´()[]·") for text in cut):  # noqa: SIM102
            if reading := _as_written(Tag.of(tag.letters[start:end]), anchors, charge, stacked):
                yield reading


def _readings(site: Site, numbered: bool) -> Iterator[_Reading]:
    tag, anchors, charge = site.tag, site.anchors, site.atom.charge
    hydrogens = [each for each in site.stacked if each.text[0] == "H"]
    bonds = _plain_attachments(site)
    ends = [Attachment(-min(index, 1), bond.order) for index, bond in enumerate(bonds)]
    if _COUNT.search(tag.text) and parse_label(_COUNT.sub("2", tag.text), ends):
        yield _Reading(tag.text, generic_fragment(tag.text, bonds), tag.letters)
    if numbered and _NUMBERED_ELEMENT.fullmatch(tag.text):
        for stacked in (*hydrogens[:1], None):
            yield from _trimmed(tag, anchors, charge, stacked)
    # N with a stacked H may also fit without it, as a charged or a sulfur atom can.
    for stacked in (*hydrogens[:1], None, *site.stacked):
        if reading := _as_written(tag, anchors, charge, stacked):
            yield reading
    stacks = [Tag.of(each.letters[:1]) for each in hydrogens] + site.stacked
    for stacked in (None, *stacks):
        for reading in _trimmed(tag, anchors, charge, stacked):
            doubt = Doubt(f"{tag.text} was read as {reading.text}, to fit its bonds", 0.7)
            yield reading if numbered else reading._replace(doubts=(*reading.doubts, doubt))
        if stacked and (found := _as_written(tag, anchors, charge, stacked)):
            yield found


def _with_odd_valence(site: Site, donor: bool) -> Iterator[_Reading]:
    """A lone element whose hydrogens or charge the drawing leaves out, or that gives a lone pair to a metal."""
    for spelling in spellings(site.tag)[:3]:
        match = re.fullmatch(r"(H\d?)?([A-Z][a-z]?)(H\d?)?([+-]?)", spelling.text.replace("−", "-"))
        if not match or match[2] not in VALENCES:
            continue
        bonds = _plain_attachments(site)
        dummies = "".join(f"({'-=#'[bond.order - 1]}[*:{number}])" for number, bond in enumerate(bonds, 1))
        as_drawn = Fragment(f"[{match[2]}{match[1] or match[3] or ''}]{dummies}")
        if donor:
            yield _Reading(spelling.text, as_drawn, site.tag.letters)
        signs = [match[4] or "+-"[site.atom.charge < 0]] if match[4] or site.atom.charge else ["", "+", "-"]
        options = [match[2] + hydrogens + sign for sign in signs for hydrogens in ("", "H", "H2", "H3")]
        fragment = next(filter(None, (parse_label(text, bonds) for text in options)), None)
        doubt = Doubt(f"odd valence at {spelling.text}", 0.7 if fragment else 0.3)
        yield _Reading(spelling.text, fragment or as_drawn, site.tag.letters, (doubt,))


def has_atom_numbers(sites: list[Site], tags: Sequence[Tag], atoms: Sequence[Atom], length: float) -> bool:
    labels = {site.tag for site in sites}
    numbers = [
        tag.box.centre for tag in tags if tag not in labels and tag.text[0].isdigit() and NUMBERING.fullmatch(tag.text)
    ]
    return sum(any(math.dist(at, atom.at) < 0.7 * length for atom in atoms) for at in numbers) >= MIN_NUMBERED_ATOMS


def can_be_read(site: Site, charge: int) -> bool:
    """With this charge, which a generic group is not taken to bear."""
    readings = (_as_written(site.tag, site.anchors, charge, stacked) for stacked in (None, *site.stacked))
    return any(
        reading and not (charge and reading.fragment.names and len(site.tag.letters) > 1) for reading in readings
    )


def read_labels(sites: list[Site], numbered: bool) -> None:
    """Gives each site's atom its fragment. What cannot be read is a named generic group, never a carbon."""
    metals = {site.atom for site in sites if METAL.search(site.tag.text.replace("CoA", ""))}
    for site in sites:
        atom = site.atom
        donor = any(anchor.bond.other(atom) in metals for anchor in site.anchors)
        reading = next(chain(_readings(site, numbered), _with_odd_valence(site, donor)), None) or _unknown(site)
        atom.text, atom.fragment = reading.text, reading.fragment
        atom.glyphs += [letter.glyph for letter in reading.letters]
        atom.doubts += reading.doubts
        if _EITHER_END.fullmatch(atom.text):
            atom.doubts.append(
                Doubt(f"{atom.text} may be attached by either of its last two atoms", 0.8, misread=False)
            )
        if name := ambiguous_name(atom.text):
            atom.doubts.append(Doubt(f"{name} has several meanings; the usual one was taken", 0.8, misread=False))


def _unknown(site: Site) -> _Reading:
    text = spellings(site.tag)[0].text
    doubts = () if text in ("*", "∗") else (Doubt(UNKNOWN_LABEL + text, 0.6),)
    return _Reading(text, generic_fragment(text, _plain_attachments(site)), site.tag.letters, doubts)


def _plain_attachments(site: Site) -> list[Attachment]:
    return [Attachment(0, min(anchor.bond.order, 3)) for anchor in site.anchors]
