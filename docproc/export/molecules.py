"""Molecules as CSV, as an SD file, and in their places in Markdown and HTML."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from docproc.document import Block, Document, Figure, Item, Molecule, Reaction, Table
from docproc.document.base import SURE_CONFIDENCE
from docproc.document.markup import escape
from docproc.document.molecule import full_label, notation
from docproc.export.cells import box_text
from docproc.export.order import reading_order
from docproc.export.reactions import conditions_of, equation_of
from docproc.export.text import as_inline_markdown
from docproc.geometry import Box
from docproc.spreadsheet import csv_bytes

HEADER = (
    "id", "label", "name", "smiles", "confidence", "doubts", "page", "bbox", "origin", "cxsmiles", "inchikey",
    "formula", "yield", "ee", "er", "image", "scaffold", "definition",
)  # fmt: skip
_NOT_ONE_LINE = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")


def molecule_files(document: Document) -> dict[str, bytes]:
    if not document.molecules:
        return {}
    return {
        "molecules.csv": csv_bytes([HEADER, *map(molecule_row, document.molecules)]),
        "molecules.sdf": sdf_text(document.molecules).encode(),
    }


def _values(molecule: Molecule) -> dict[str, object]:
    values = molecule.model_dump(include={*HEADER, "yield_"})
    values["label"] = full_label(molecule)
    values["doubts"] = "; ".join(molecule.doubts)
    values["definition"] = "; ".join(f"{name} = {value}" for name, value in molecule.definition.items())
    values["bbox"] = box_text(molecule.bbox)
    return {column: values[column] for column in HEADER}


def molecule_row(molecule: Molecule) -> list[object]:
    values = _values(molecule)
    # A spreadsheet would take 98:2 for a time.
    values["er"] = molecule.er and f"{molecule.er} er"
    return list(values.values())


def sdf_text(molecules: Sequence[Molecule], file: str | None = None) -> str:
    """A record for each molecule that has a structure."""
    return "".join(
        sdf_record(molecule.label or molecule.id, block, {"file": file, **_values(molecule)})
        for molecule in molecules
        if (block := molblock_of(molecule))
    )


def molblock_of(molecule: Molecule) -> str | None:
    if molecule.molblock or not molecule.smiles:
        return molecule.molblock
    from rdkit import Chem

    mol = molecule.to_rdkit()
    return None if mol is None else str(Chem.MolToMolBlock(mol))


def _one_line(value: object) -> str:
    """A paper's text must not end a field or a record."""
    text = _NOT_ONE_LINE.sub(" ", str(value)).strip()
    return " " + text if text.startswith(("$$$$", ">")) else text


def sdf_record(title: str, molblock: str, values: Mapping[str, object]) -> str:
    fields = "".join(f"> <{key}>\n{_one_line(value)}\n\n" for key, value in values.items() if value not in (None, ""))
    return _one_line(title)[:80] + molblock[molblock.index("\n") :] + fields + "$$$$\n"


def with_molecules(document: Document) -> Iterator[Block | Figure | Table | list[Molecule | Reaction]]:
    """The items in reading order, each followed by the molecules and reactions drawn there, except those in cells."""
    items = list(reading_order(document))
    in_cells = {key for table in document.tables for cell in table.cells for key in cell.molecules}
    placed: dict[int, list[Molecule | Reaction]] = {}
    drawn: list[Molecule | Reaction] = [*document.molecules, *document.reactions]
    on_page: dict[int, list[tuple[int, Box]]] = {}
    for index, item in enumerate(items):
        for place in item.places:
            on_page.setdefault(place.page, []).append((index, place.bbox))
    for molecule in (each for each in drawn if each.id not in in_cells):
        if beside := on_page.get(molecule.page):
            best = min((*_remoteness(molecule.bbox, items[index], box), index) for index, box in beside)[-1]
        else:
            best = max((index for index, item in enumerate(items) if item.page < molecule.page), default=-1)
        placed.setdefault(best, []).append(molecule)
    for index in range(-1, len(items)):
        yield from items[index : index + 1] if index >= 0 else ()
        if index in placed:
            yield placed[index]


def _remoteness(drawn: Box, item: Item, box: Box) -> tuple[int, float]:
    """Least for the figure that holds the drawing, then for the text just above it. `box` is a place of the item."""
    if not isinstance(item, Block) and box.holds(drawn.centre):
        return 0, 0
    return 1 if box.y0 < drawn.y1 and box.x_overlap(drawn) > 0 else 2, box.gap_to(drawn)


def _title(molecule: Molecule) -> str:
    label = full_label(molecule)
    return f"{label} ({molecule.name})" if molecule.name and molecule.name != label else label or "unlabelled"


def _as_code(text: str) -> str:
    return _NOT_ONE_LINE.sub(" ", text).replace("`", "'")


def said_of(molecule: Molecule) -> list[str]:
    listed = {name: [value] for name, value in molecule.definition.items()} or molecule.options
    results = ((molecule.yield_, "yield"), (molecule.ee, "ee"), (molecule.er, "er"))
    definitions = [f"{name} = {' or '.join(values)}" for name, values in listed.items()]
    return definitions + [f"{value} {name}" for value, name in results if value]


def _remarks(item: Molecule | Reaction, said: Iterable[str]) -> str:
    check = [f"check against the page: {'; '.join(item.doubts)}"] if item.confidence < SURE_CONFIDENCE else []
    remarks = [*filter(None, said), *check]
    return f" ({', '.join(remarks)})" if remarks else ""


def _entries(items: Sequence[Molecule | Reaction], document: Document) -> Iterator[tuple[str, str, str, str]]:
    """Each one's kind, title, notation and remarks."""
    named = {key for each in items if isinstance(each, Reaction) for key in (*each.reactants, *each.products)}
    molecules = {each.id: each for each in document.molecules if each.id in named} if named else {}
    for each in items:
        if isinstance(each, Molecule):
            yield "Structure", _title(each), _as_code(notation(each) or "not read"), _remarks(each, said_of(each))
        else:
            conditions = conditions_of(each)
            said = [conditions, f"{each.yield_} yield" if each.yield_ and each.yield_ not in conditions else ""]
            yield "Reaction", equation_of(each, molecules), _as_code(each.smiles or "no SMILES"), _remarks(each, said)


def molecules_markdown(items: Sequence[Molecule | Reaction], document: Document) -> str:
    lines = []
    for kind, title, code, remarks in _entries(items, document):
        title, remarks = (as_inline_markdown(escape(text)) for text in (title, remarks))
        lines.append(f"- {kind} {title}: `{code}` {remarks}".rstrip())
    return "\n".join(lines)


def molecules_html(items: Sequence[Molecule | Reaction], document: Document) -> str:
    texts = (map(html.escape, entry[1:]) for entry in _entries(items, document))
    entries = (f"<li>{title}: <code>{code}</code>{remarks}</li>" for title, code, remarks in texts)
    return f'<ul class="molecules">{"".join(entries)}</ul>'
