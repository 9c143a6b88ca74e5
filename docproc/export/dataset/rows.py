"""The tables of a data set, and a paper's rows in them. Text is plain and unguarded; each format guards its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from docproc.corrections.marks import in_words
from docproc.corrections.paper import Paper, Part
from docproc.corrections.targets import sides_of
from docproc.document import Axis, Compound, Item, Molecule, Occurrence, Place, Reading
from docproc.document.frames import LEVEL_SEPARATOR
from docproc.document.markup import flat_or_none, flat_text, level_text
from docproc.export.reactions import conditions_of, equation_of
from docproc.geometry import Box

DOUBTFUL_JOIN_CONFIDENCE = 0.8
Row = dict[str, Any]
Column = type[str] | type[int] | type[float] | type[bool]

_TYPES: dict[str, Column] = {"s": str, "i": int, "f": float, "b": bool}


def _columns(own: str) -> dict[str, Column]:
    """From names, each followed by :i, :f or :b unless it is text. Those that trace a row are added."""
    names = (name.partition(":") for name in f"doi {own} folder file page:i x0:f y0:f x1:f y1:f".split())
    return {name: _TYPES[code or "s"] for name, _, code in names}


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: dict[str, Column]
    rows: Callable[[Paper], Iterator[Row]]


def _trace(paper: Paper, part: Part, place: Item | Place | None) -> Row:
    """Supporting Information goes by its paper's DOI."""
    where = {"page": place.page, **place.bbox._asdict()} if place else {}
    return {"doi": paper.document.source.doi, "folder": part.folder, "file": part.document.source.file, **where}


def _trust(item: Reading | Compound, corrected: str = "") -> Row:
    return {"confidence": item.confidence, "doubts": "; ".join(item.doubts), "corrected": corrected}


def _papers(paper: Paper) -> Iterator[Row]:
    for part in paper.parts:
        document, source = part.document, part.document.source
        title = next((block for block in document.blocks if block.kind == "title"), None)
        first = document.pages[0] if document.pages else None
        whole_page = Place(page=first.page, bbox=Box(0, 0, first.width, first.height)) if first else None
        counted = ("pages", "tables", "figures", "molecules", "reactions", "charts", "warnings")
        yield {
            **_trace(paper, part, title or whole_page),
            **source.model_dump(include={"licence", "retracted", "sha256"}),
            **{name: len(getattr(document, name)) for name in counted},
            "title": flat_or_none(source.title),
            "authors": flat_text("; ".join(source.authors)),
            "supplement": part is not paper.parts[0],
            "corrections": sum(mark.file == part.file for mark in paper.marks.applied),
        }


def _readings(paper: Paper) -> dict[tuple[str, str], Reading]:
    """Molecules and tables, by file and id."""
    return {
        (part.file, item.id): item
        for part in paper.parts
        for items in (part.document.molecules, part.document.tables)
        for item in items
    }


def _best_place(
    compound: Compound, readings: Mapping[tuple[str, str], Reading]
) -> tuple[Occurrence | None, Molecule | None]:
    """Where its structure was read, a drawing first; else where it is first mentioned."""
    found = [(place, readings.get((place.file, place.item))) for place in compound.occurrences]
    own = [(place, each) for place, each in found if isinstance(each, Molecule) and each.smiles == compound.smiles]
    if own:
        return max(own, key=lambda pair: (pair[1].image is not None, pair[1].confidence))
    return next(iter(compound.occurrences), None), None


def _compounds(paper: Paper) -> Iterator[Row]:
    parts, readings = {part.file: part for part in paper.parts}, _readings(paper)
    counts = Counter(value.compound for value in paper.document.measurements)
    for compound in paper.document.compounds:
        place, molecule = _best_place(compound, readings)
        if place:
            yield {
                **compound.model_dump(include={"label", "name", "smiles", "inchikey", "formula", "status"}),
                **_trust(compound, in_words(paper.marks.on_compound(compound.id))),
                **_trace(paper, parts[place.file], place),
                "compound": _key(paper, compound.id),
                "established": " ".join(compound.established),
                "measurements": counts[compound.id],
                "molecule": molecule,
            }


def _key(paper: Paper, compound: str) -> str:
    return f"{paper.parts[0].folder}/{compound}"


def _measurements(paper: Paper) -> Iterator[Row]:
    parts, readings = {part.file: part for part in paper.parts}, _readings(paper)
    compounds = {each.id: each for each in paper.document.compounds}
    for value in paper.document.measurements:
        compound, reading = compounds.get(value.compound or ""), readings.get((value.file, value.item))
        trusted = [each for each in (reading, compound) if each and each.confidence is not None]
        confidences = [each.confidence or 0.0 for each in trusted]
        if compound and set(value.doubts).difference(reading.doubts if reading else ()):
            confidences.append(DOUBTFUL_JOIN_CONFIDENCE)
        doubts = [*value.doubts, *(f"its compound: {doubt}" for doubt in (compound.doubts if compound else ()))]
        yield {
            **value.model_dump(include={"role", "joined_by", "row", "col"}),
            **(value.quantity.model_dump() if value.quantity else {"kind": "text"}),
            **(compound.model_dump(include={"label", "name", "smiles", "inchikey", "status"}) if compound else {}),
            **_trace(paper, parts[value.file], value),
            "compound": compound and _key(paper, compound.id),
            "subject": flat_text(value.subject),
            "property": level_text(value.property),
            "context": level_text(LEVEL_SEPARATOR.join(value.context)),
            "printed_unit": value.quantity and flat_or_none(value.quantity.printed_unit),
            "text": flat_text(value.text),
            "notes": flat_text(LEVEL_SEPARATOR.join(value.notes)),
            "source": flat_text(value.source),
            "confidence": min(confidences, default=None),
            "doubts": "; ".join(doubts),
            "corrected": in_words(paper.marks.on_value(value)),
        }


def _reactions(paper: Paper) -> Iterator[Row]:
    for part in paper.parts:
        molecules = {each.id: each for each in part.document.molecules}
        read = {key: paper.marks.as_read(part.file, each) for key, each in molecules.items()}
        for reaction in part.document.reactions:
            row = _trust(reaction, in_words(paper.marks.on(part.file, reaction.id)))
            involved = [each for side in sides_of(reaction, molecules, read) for each in side]
            yield {
                **row,
                **_trace(paper, part, reaction),
                "equation": equation_of(reaction, molecules),
                "smiles": reaction.smiles,
                "conditions": conditions_of(reaction),
                "yield": reaction.yield_,
                "arrow": reaction.arrow,
                # A structure may have lost confidence after its reaction was read, by a conflict with its name.
                "confidence": min(each.confidence for each in (reaction, *involved)),
            }


def _axis(name: str, axis: Axis | None) -> Row:
    if axis is None:
        return {}
    return {
        f"{name}_title": flat_or_none(axis.title),
        f"{name}_unit": flat_or_none(axis.unit),
        f"{name}_scale": axis.scale,
    }


def _chart_points(paper: Paper) -> Iterator[Row]:
    for part in paper.parts:
        labels = {figure.id: figure.label for figure in part.document.figures}
        for chart in part.document.charts:
            for number, series in enumerate(chart.series, start=1):
                common = {
                    **_trace(paper, part, chart),
                    **_trust(chart),
                    **_axis("x", chart.x_axis),
                    **_axis("y", chart.axis_of(series)),
                    "figure": flat_or_none(labels.get(chart.figure or "")),
                    "panel": chart.panel,
                    "chart": chart.id,
                    "kind": series.kind or chart.kind,
                    "origin": chart.origin,
                    "series": flat_text(series.name or f"series {number}"),
                }
                for point in series.points:
                    category = {"x": None, "category": flat_text(point.x)} if isinstance(point.x, str) else {}
                    yield common | vars(point) | category | {"group": flat_or_none(point.group)}


COMPOUNDS = Sheet(
    "compounds",
    _columns(
        "compound label name smiles inchikey formula established status measurements:i confidence:f doubts corrected"
    ),
    _compounds,
)
SHEETS = (
    Sheet(
        "papers",
        _columns(
            "title authors licence retracted:b supplement:b pages:i tables:i figures:i molecules:i reactions:i "
            "charts:i warnings:i corrections:i sha256"
        ),
        _papers,
    ),
    COMPOUNDS,
    Sheet(
        "measurements",
        _columns(
            "compound label name smiles inchikey property context value:f uncertainty:f unit kind relation low:f "
            "high:f printed_unit text subject role joined_by status notes source row:i col:i confidence:f doubts "
            "corrected"
        ),
        _measurements,
    ),
    Sheet("reactions", _columns("equation smiles conditions yield arrow confidence:f doubts corrected"), _reactions),
    Sheet(
        "chart_points",
        _columns(
            "figure panel chart kind series group category x:f y:f x_title x_unit x_scale y_title y_unit y_scale "
            "x_precision:f y_precision:f x_low:f x_high:f y_low:f y_high:f printed:b origin confidence:f doubts"
        ),
        _chart_points,
    ),
)
