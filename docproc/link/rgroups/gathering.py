"""Every definition of a paper with the scaffold that it speaks of, and what holds for a scaffold throughout."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from docproc.chemistry.sheet import Sheet
from docproc.chemistry.structure import Doubt
from docproc.document import Table
from docproc.geometry import Box
from docproc.link.rgroups.drawings import Scaffold, scaffolds_of
from docproc.link.rgroups.galleries import read_galleries
from docproc.link.rgroups.grids import drawn_grids, table_definitions
from docproc.link.rgroups.lists import Listing, read_lists
from docproc.link.rgroups.matching import Company, Match, anchor_of, match_listed, match_row, names_of, over_table
from docproc.link.rgroups.numbers import members
from docproc.link.rgroups.parsing import UNNAMED, Definition, read_definitions
from docproc.link.rgroups.text import Text

MIN_DISTINCT_SHARE = 0.7
FROM_CAPTION = Doubt("the groups that the caption gives for the product were taken to be its own", 0.85)
MAX_LOOSE_GAP_BONDS = 14
"""Outside any figure, from a list to the drawings that it may speak of."""


@dataclass
class Findings:
    scaffolds: list[Scaffold] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    general: dict[Scaffold, list[Definition]] = field(default_factory=dict)
    """The definitions without a number that hold for each."""
    unnumbered: list[Definition] = field(default_factory=list)
    numbered: list[Definition] = field(default_factory=list)
    """Whether or not a scaffold was found for them."""

    def shared(self, scaffolds: Iterable[Scaffold]) -> set[str]:
        return {name for each in scaffolds for found in self.general.get(each, []) for name in names_of(found)}


def gather(sheets: Sequence[Sheet], tables: Sequence[Table]) -> Findings:
    """All boxes of the definitions end as those of the page as displayed."""
    findings = Findings()
    own = {sheet: scaffolds_of(sheet) for sheet in sheets}
    findings.scaffolds = [each for scaffolds in own.values() for each in scaffolds]
    rows = {table.id: table_definitions(table, sheets) for table in tables} if findings.scaffolds else {}
    for sheet in (sheet for sheet in sheets if own[sheet]):
        read = [p.bbox for table in tables if rows[table.id] for p in table.places if p.page == sheet.page]
        _gather_sheet(findings, sheet, own[sheet], read)
    for table in (table for table in tables if rows.get(table.id)):
        near = over_table(table, findings.scaffolds)
        notes = _in_prose([table.caption or "", *(note.text for note in table.notes)], table.page, table.bbox)
        for scaffold in near:
            findings.general.setdefault(scaffold, []).extend(each for each in notes if not each.labels)
        shared = findings.shared(findings.scaffolds)
        listed = rows[table.id] if _is_series(rows[table.id]) else [row for row in rows[table.id] if row.labels]
        findings.numbered += [row for row in listed if row.labels]
        findings.matches += [m for row in listed for m in match_row(row, table, near, findings.scaffolds, shared)]
    return findings


def _is_series(rows: list[Definition]) -> bool:
    """As against trials of conditions, in which a group is only one of the things that vary."""
    return len({str(row.values) for row in rows}) > MIN_DISTINCT_SHARE * len(rows)


def _in_prose(texts: Iterable[str], page: int, box: Box) -> list[Definition]:
    found = [each for text in texts if "=" in text for each in read_definitions(Text.of_markup(text), prose=True)]
    for each in found:
        each.page, each.box, each.text = page, box, ""
    return [each for each in found if each.values]


def _gather_sheet(findings: Findings, sheet: Sheet, scaffolds: list[Scaffold], tables: list[Box]) -> None:
    grids = list(drawn_grids(sheet, {name for each in scaffolds for name in each.variables}))
    galleries, taken = read_galleries(sheet, scaffolds, [each.box for each in grids], tables)
    listings = read_lists(sheet, taken) + grids + galleries
    listings = [each for each in listings if not any(box.holds(sheet.displayed(each.box).centre) for box in tables)]
    _drop_listed_numbers(scaffolds, listings)
    companies = {each: _company(each, sheet, scaffolds) for each in listings}
    for frame, box in sheet.frames:
        if inside := [each for each in scaffolds if sheet.frame_of(each.box) is frame]:
            caption = Listing(_in_prose([frame.caption or ""], sheet.page, box), box)
            caption.definitions += _for_whole_scheme(caption, listings, inside)
            companies[caption] = Company(inside, None, False, set(), False)
    for scaffold in scaffolds:
        findings.general[scaffold] = _general(scaffold, companies)
    for listing, company in companies.items():
        names = {name for each in listing.definitions if each.labels for name in names_of(each)}
        rivals = [o for o, theirs in companies.items() if o is not listing and theirs.scaffolds == company.scaffolds]
        sole = not any(_repeats_letters(listing, other, names) for other in rivals)
        company = company._replace(shared=findings.shared(company.scaffolds), sole_list=sole)
        for definition in listing.definitions:
            drawn_whole = _numbers_drawn_whole(sheet, listing)
            matches = match_listed(definition, company)
            findings.matches += [each for each in matches if each.label not in drawn_whole or company.tight]
            (findings.numbered if definition.labels else findings.unnumbered).append(definition)
            definition.box = sheet.displayed(definition.box or listing.box)


def _for_whole_scheme(caption: Listing, listings: list[Listing], scaffolds: list[Scaffold]) -> list[Definition]:
    """In "Synthesis of 5 (R = Bn)", R is the same in all that lead to 5, if nothing else is said about it."""
    stated = [each for listing in (caption, *listings) for each in listing.definitions]
    steps = [each.numbers[0] for each in scaffolds if len(each.numbers) == 1 and each.is_at_arrow]
    return [
        replace(
            each, labels=[number for number in steps if number not in each.labels], doubts=[*each.doubts, FROM_CAPTION]
        )
        for each in caption.definitions
        if len(each.labels) == 1
        and each.labels[0] in steps
        and all(len(values) == 1 for values in each.values.values())
        if all(other is each or names_of(other).isdisjoint(names_of(each)) for other in stated)
    ]


def _repeats_letters(listing: Listing, other: Listing, names: set[str]) -> bool:
    """Whether another list gives these variables for some of the same letters, as opposed to running on from it."""

    def letters(of: Listing) -> set[str]:
        return {
            label.lstrip("0123456789") for each in of.definitions if names_of(each) & names for label in each.labels
        }

    return not letters(listing).isdisjoint(letters(other))


def _numbers_drawn_whole(sheet: Sheet, listing: Listing) -> set[str]:
    """In "2e X = Cl" under a finished structure, X is the substrate's."""
    whole = [each for each in sheet.drawn if each.molecule.inchikey and sheet.together(each.box, listing.box)]
    return {label for each in whole for label in each.structure.labels[:1]}


def _drop_listed_numbers(scaffolds: list[Scaffold], listings: list[Listing]) -> None:
    """The number nearest to a drawing may be the first of a list, and not even of its own list."""
    listed = [each for listing in listings for each in listing.definitions if each.labels and each.box]
    for scaffold in scaffolds:
        caption = scaffold.drawn.structure.caption
        here = [each for each in listed if each.box and any(each.box.touches(line.box) for line in caption)]
        taken = {label for each in here if UNNAMED not in each.values or len(here) > 1 for label in each.labels}
        numbers = [number for number in scaffold.numbers if taken.isdisjoint(members(number))]
        if numbers != scaffold.numbers:
            scaffold.numbers = numbers[:1] if numbers[:1] == scaffold.numbers[:1] else []


def _company(listing: Listing, sheet: Sheet, scaffolds: list[Scaffold]) -> Company:
    frame = sheet.frame_of(listing.box)
    among = [
        each
        for each in scaffolds
        if (frame is not None and sheet.frame_of(each.box) is frame)
        or (sheet.together(each.box, listing.box) and each.box.gap_to(listing.box) < MAX_LOOSE_GAP_BONDS * each.unit)
    ]
    return Company(among, *anchor_of(listing, sheet, among), set(), False)


def _general(scaffold: Scaffold, companies: dict[Listing, Company]) -> list[Definition]:
    """Those next to it; and those elsewhere in its figure, unless they are another drawing's and disagree."""
    near = {listing: company for listing, company in companies.items() if scaffold in company.scaffolds}
    numbered = {name for listing in near for each in listing.definitions if each.labels for name in names_of(each)}
    # Among numbered definitions of a variable, one without a number has only lost it.
    loose = [
        (each, company)
        for listing, company in near.items()
        for each in listing.definitions
        if not each.labels and UNNAMED not in each.values and names_of(each).isdisjoint(numbered)
    ]
    own = [each for each, company in loose if company.anchor is scaffold and company.tight]
    settled = {name for each in own for name in names_of(each)}
    others = [(each, company) for each, company in loose if each not in own and settled.isdisjoint(names_of(each))]
    # What stands under another drawing serves this one only if arrows join the two.
    return own + [each for each, company in others if not company.tight or scaffold.is_at_arrow]
