"""What the viewer shows of each item that can be misread, with the least sure first."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from docproc.corrections.lines import line_start
from docproc.corrections.marks import Applied, in_words
from docproc.corrections.paper import Paper, Part
from docproc.corrections.targets import cell_target, label_text, molecule_target, structure_text
from docproc.document import Cell, Chart, Compound, MeasuredValue, Molecule, Reaction, Reading, Table
from docproc.document.base import SURE_CONFIDENCE
from docproc.document.chart import COLUMNS
from docproc.document.markup import escape, plain
from docproc.export.charts import axis_facts, chart_heading, chart_rows
from docproc.export.molecules import said_of
from docproc.export.reactions import conditions_of, equation_of
from docproc.export.tables import grid_rows
from docproc.spreadsheet import tab_separated
from docproc.view.pictures import Pictures

MAX_SHOWN_POINTS = 300
MAX_COPIED_POINTS = 5_000
MAX_SHOWN_VALUES = 8


@dataclass
class Card:
    kind: str
    item: Reading
    title: str
    """Marked up."""
    doubts: list[str]
    marks: list[Applied]
    details: dict[str, Any] = field(default_factory=dict)
    """For the template of its kind."""
    settled: bool = False
    """A person has dealt with it, or nothing was read that could be wrong."""

    ceiling: float = 1.0
    """A structure is no surer than its compound, whose label may be in doubt."""

    @property
    def confidence(self) -> float:
        return min(self.item.confidence, self.ceiling)

    @property
    def to_check(self) -> bool:
        return self.confidence < SURE_CONFIDENCE and not self.settled


class Fix(NamedTuple):
    """What the viewer needs to write a correction."""

    start: str
    read: str
    now: str


class ShownCell(NamedTuple):
    cell: Cell
    fix: Fix
    mark: Applied | None
    drawings: list[str]


def _marked_formula(formula: str) -> str:
    """RDKit writes a charge of two as +2."""
    counted = re.sub(r"(?<=[A-Za-z])\d+", r"<sub>\g<0></sub>", escape(formula))
    return re.sub(r"([-+])(\d*)$", r"<sup>\2\1</sup>", counted)


def _is_of_a_cell(mark: Applied) -> bool:
    return mark.found.cell is not None


class Deck:
    """The cards of one file."""

    def __init__(self, paper: Paper, part: Part, pictures: Pictures) -> None:
        self._marks, self._part, self._document, self._pictures = paper.marks, part, part.document, pictures
        self._molecules = {each.id: each for each in part.document.molecules}
        self._compounds: dict[str, list[Compound]] = defaultdict(list)
        self._values: dict[str | None, list[MeasuredValue]] = defaultdict(list)
        for compound in paper.document.compounds:
            for item in {place.item for place in compound.occurrences if place.file == part.file}:
                self._compounds[item].append(compound)
        for value in paper.document.measurements:
            if value.row is not None:
                self._values[value.compound].append(value)

    def cards(self) -> list[Card]:
        document = self._document
        cards = [
            *map(self._structure, document.molecules),
            *map(self._table, document.tables),
            *map(self._chart, document.charts),
            *map(self._reaction, document.reactions),
        ]
        return sorted(cards, key=lambda card: (card.settled, card.confidence, not card.doubts, card.item.page))

    def _on(self, item: Reading) -> list[Applied]:
        return self._marks.on(self._part.file, item.id)

    def _drawing(self, molecule: Molecule) -> str | None:
        like = self._molecules.get(molecule.scaffold or "") or self._marks.as_read(self._part.file, molecule)
        return self._pictures.drawing(molecule, like)

    def _structure(self, molecule: Molecule) -> Card:
        read, compounds = self._marks.as_read(self._part.file, molecule), self._compounds[molecule.id]
        structure, label = molecule_target(read, "structure"), molecule_target(read, "label")
        scaffold, marks = self._molecules.get(molecule.scaffold or ""), self._on(molecule)
        values = [value for each in compounds for value in self._values[each.id]]
        agreeing = sorted({check.kind for each in compounds for check in each.checks if check.agrees})
        details = {
            "smiles": Fix(line_start(self._part.folder, structure), structure.read, structure_text(molecule)),
            "label": Fix(line_start(self._part.folder, label), label.read, label_text(molecule)),
            "crop": molecule.image or (scaffold and scaffold.image),
            "drawing": self._drawing(molecule),
            "said": said_of(molecule),
            "confirmed_by": ["drawing" if kind == "name" == molecule.origin else kind for kind in agreeing],
            "formula": _marked_formula(molecule.formula or ""),
            "measured": [
                (each, in_words(filter(_is_of_a_cell, self._marks.on_value(each))))
                for each in values[:MAX_SHOWN_VALUES]
            ],
            "more": max(0, len(values) - MAX_SHOWN_VALUES),
        }
        doubts = list(dict.fromkeys([*molecule.doubts, *(doubt for each in compounds for doubt in each.doubts)]))
        settled = any(mark.found.item is molecule and mark.found.target.what == "structure" for mark in marks)
        title = escape(label_text(molecule) or "No label")
        ceiling = min((each.confidence for each in compounds if each.confidence is not None), default=1.0)
        return Card("structure", molecule, title, doubts, marks, details, settled, ceiling)

    def _table(self, table: Table) -> Card:
        marks = self._on(table)
        by_cell = {id(mark.found.cell): mark for mark in marks}

        def shown(cell: Cell) -> ShownCell:
            now, mark = cell_target(table, cell), by_cell.get(id(cell))
            read = mark.found.target if mark else now
            drawings = [self._drawing(self._molecules[key]) for key in cell.molecules if key in self._molecules]
            fix = Fix(line_start(self._part.folder, read), read.read, now.read)
            return ShownCell(cell, fix, mark, list(filter(None, drawings)))

        rows = [
            [cell and shown(cell) for col, cell in enumerate(cells) if not cell or (cell.row, cell.col) == (row, col)]
            for row, cells in enumerate(table.grid())
        ]
        details = {"rows": rows, "copy": tab_separated(grid_rows(table, self._document))}
        return Card("table", table, table.label or "Table", table.doubts, marks, details)

    def _chart(self, chart: Chart) -> Card:
        figure = next((each for each in self._document.figures if each.id == chart.figure), None)
        count = sum(len(series.points) for series in chart.series)
        share = MAX_SHOWN_POINTS // max(1, len(chart.series)) if count > MAX_SHOWN_POINTS else count
        details = {
            "heading": chart_heading(chart),
            "facts": axis_facts(chart),
            "crop": chart.image or (figure and figure.image),
            "count": count,
            "points": [
                (series, series.points[:: -(-len(series.points) // max(1, share)) or 1]) for series in chart.series
            ],
            "sampled": count > MAX_SHOWN_POINTS,
            "copy": 0 < count <= MAX_COPIED_POINTS and tab_separated([COLUMNS, *chart_rows(chart)]),
        }
        title = " ".join(filter(None, [(figure and figure.label) or "Chart", escape(chart.panel or "")]))
        return Card("chart", chart, title, chart.doubts, [], details, settled=not count)

    def _reaction(self, reaction: Reaction) -> Card:
        def side(ids: list[str], texts: list[str]) -> list[tuple[str, str | None, str]]:
            known = [self._molecules[key] for key in ids if key in self._molecules]
            drawn = [(each.id, self._drawing(each), label_text(each)) for each in known]
            return drawn + [("", None, plain(text)) for text in texts]

        details = {
            "sides": [
                side(reaction.reactants, reaction.reactant_texts),
                side(reaction.products, reaction.product_texts),
            ],
            "conditions": conditions_of(reaction),
        }
        title = escape(equation_of(reaction, self._molecules))
        return Card("reaction", reaction, title, reaction.doubts, self._on(reaction), details)
