"""Fills the form from what a Document holds."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from docproc.describe.charts import axes_of, kind_of, trace_of
from docproc.describe.form import Form, Gap, Grid, Plot, Statement, Step, Structure
from docproc.document import Cell, Chart, Document, Item, Molecule, Place, Reaction, Reading, Table
from docproc.document.markup import flat_or_none, flat_text
from docproc.document.molecule import full_label, notation
from docproc.document.outline import Outline

MIN_SURE_CONFIDENCE = 0.8

Found = TypeVar("Found", bound=Item)


def within(items: Sequence[Found], places: Sequence[Place]) -> list[Found]:
    return [
        item
        for item in items
        if any(item.page == place.page and place.bbox.holds(item.bbox.centre) for place in places)
    ]


def _source(item: Reading) -> dict[str, Any]:
    reasons = "; ".join(item.doubts) or "low confidence"
    doubt = reasons if item.confidence < MIN_SURE_CONFIDENCE else None
    return {"by": item.producer, "doubt": doubt, "place": Place(page=item.page, bbox=item.bbox)}


def _molecule(molecule: Molecule) -> Statement:
    label = flat_or_none(full_label(molecule))
    if not (smiles := notation(molecule)):
        what = f"the structure {f'labelled {label}' if label else 'of a molecule'}"
        return Gap(what, by=molecule.producer, place=Place(page=molecule.page, bbox=molecule.bbox))
    caption = flat_or_none(molecule.caption)
    return Structure(smiles, label, None if caption == label else caption, **_source(molecule))


def _reaction(reaction: Reaction, molecules: dict[str, Molecule]) -> Step:
    def side(ids: list[str], texts: list[str]) -> tuple[str, ...]:
        known = (molecules[each] for each in ids if each in molecules)
        drawn = (notation(each) or flat_or_none(each.label) or "(not read)" for each in known)
        return (*drawn, *map(flat_text, texts))

    return Step(
        side(reaction.reactants, reaction.reactant_texts),
        side(reaction.products, reaction.product_texts),
        flat_or_none(reaction.conditions),
        **_source(reaction),
    )


def _chart(chart: Chart) -> Iterator[Statement]:
    source = _source(chart)
    if not chart.series:
        reasons = f" ({'; '.join(chart.doubts)})" if chart.doubts else ""
        source["doubt"] = None
        yield Gap(f"the data of a chart, {kind_of(chart)}{reasons}", **source)
    if chart.series or axes_of(chart):
        yield Plot(
            kind_of(chart), axes_of(chart), tuple(map(trace_of, chart.series)), flat_or_none(chart.title), **source
        )


def _grid(table: Table, molecules: dict[str, Molecule]) -> Grid:
    def shown(cell: Cell | None) -> str:
        if cell is None:
            return ""
        drawn = [smiles for each in cell.molecules if each in molecules and (smiles := notation(molecules[each]))]
        return " ".join([*(drawn or ["(drawing, not read)"] * cell.drawing), flat_text(cell.text)]).strip()

    outline = Outline(table)
    header = tuple(" / ".join(map(shown, outline.headings(column))) for column in range(outline.width))
    rows = tuple(
        tuple(shown(cell if cell and cell.col == column else None) for column, cell in enumerate(cells))
        for cells in table.grid()[len(outline.header) :]
    )
    notes = tuple(flat_text(f"{note.mark}: {note.text}" if note.mark else note.text) for note in table.notes)
    source = _source(table)
    if any("(drawing, not read)" in cell for row in rows for cell in row):
        source["doubt"] = source["doubt"] or "a drawing in a cell was not read"
    return Grid(header, rows, notes, **source)


def form_of_table(table: Table, document: Document) -> Form:
    if not table.cells:
        return Form([Gap("the cells of a table", place=Place(page=table.page, bbox=table.bbox))])
    return Form([_grid(table, {molecule.id: molecule for molecule in document.molecules})])


def form_of_places(places: Sequence[Place], document: Document) -> Form:
    """The molecules, reactions, tables and charts whose centres lie in these places."""
    molecules = {molecule.id: molecule for molecule in document.molecules}
    tables = within(document.tables, places)
    in_cells = {each for table in tables for cell in table.cells for each in cell.molecules}
    drawn = [each for each in within(document.molecules, places) if each.id not in in_cells and each.origin != "name"]
    return Form(
        [
            *map(_molecule, drawn),
            *(_reaction(reaction, molecules) for reaction in within(document.reactions, places)),
            *(statement for table in tables for statement in form_of_table(table, document).statements),
            *(statement for chart in within(document.charts, places) for statement in _chart(chart)),
        ]
    )
