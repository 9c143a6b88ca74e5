"""Compounds and their measurements as CSV, Markdown and HTML."""

from collections import defaultdict
from collections.abc import Iterator

from docproc.document import Check, Compound, Document, MeasuredValue
from docproc.document.frames import LEVEL_SEPARATOR
from docproc.document.markup import escape, flat_text, level_text, without_emphasis
from docproc.export.cells import box_text, kept_as_text
from docproc.export.text import as_html, as_inline_markdown
from docproc.spreadsheet import csv_bytes

COMPOUND_HEADER = (
    "id", "label", "name", "smiles", "established", "status", "confidence", "pages", "confirmed_by", "conflicts",
    "doubts", "inchikey", "formula", "measurements", "other_files",
)  # fmt: skip
MEASUREMENT_HEADER = (
    "compound", "label", "name", "smiles", "property", "context", "value", "uncertainty", "unit", "kind", "relation",
    "low", "high", "printed_unit", "text", "subject", "role", "joined_by", "status", "confidence", "doubts", "notes",
    "source", "file", "page", "row", "col", "bbox",
)  # fmt: skip
HEADING = "Compounds, as joined by docproc"

_HOW = {"drawn": "drawn", "enumerated": "enumerated from a scaffold", "name": "from its name"}


def compound_files(document: Document) -> dict[str, bytes]:
    files = {}
    if document.compounds:
        files["compounds.csv"] = csv_bytes([COMPOUND_HEADER, *_compound_rows(document)])
    if document.measurements:
        files["measurements.csv"] = csv_bytes([MEASUREMENT_HEADER, *measurement_rows(document)])
    return files


def _values_by_compound(document: Document) -> dict[str | None, list[MeasuredValue]]:
    found = defaultdict(list)
    for value in document.measurements:
        found[value.compound].append(value)
    return found


def _confirmations(compound: Compound) -> list[str]:
    return list(dict.fromkeys(check.kind for check in compound.checks if check.agrees))


def _conflicts(compound: Compound) -> list[Check]:
    return [check for check in compound.checks if not check.agrees]


def _own_doubts(compound: Compound) -> list[str]:
    shown = {check.describe() for check in compound.checks}
    return [doubt for doubt in compound.doubts if doubt not in shown]


def _pages(compound: Compound, document: Document) -> tuple[str, str]:
    """In this file, and in the others."""
    pages = {file: " ".join(map(str, numbers)) for file, numbers in compound.pages().items()}
    return pages.pop(document.source.file, ""), "; ".join(f"{file}: {numbers}" for file, numbers in pages.items())


def _compound_rows(document: Document) -> Iterator[list[object]]:
    values = _values_by_compound(document)
    for compound in document.compounds:
        pages, other_files = _pages(compound, document)
        row = compound.model_dump(include=set(COMPOUND_HEADER)) | {
            "label": compound.label and kept_as_text(compound.label),
            "established": " ".join(compound.established),
            "pages": pages,
            "other_files": other_files,
            "confirmed_by": " ".join(_confirmations(compound)),
            "conflicts": "; ".join(check.describe() for check in _conflicts(compound)),
            "doubts": "; ".join(_own_doubts(compound)),
            "measurements": len(values[compound.id]),
        }
        yield [row[column] for column in COMPOUND_HEADER]


def measurement_rows(document: Document, compound: str | None = None) -> Iterator[list[object]]:
    """All, or those of the compound with this id."""
    compounds = {
        each.id: each.model_dump(include={"label", "name", "smiles", "status", "confidence"})
        for each in document.compounds
    }
    for value in document.measurements:
        if compound in (None, value.compound):
            row = {
                **value.model_dump(exclude={"quantity"}),
                **(value.quantity.model_dump() if value.quantity else {"kind": "text"}),
                **(compounds.get(value.compound or "") or {"name": flat_text(value.subject)}),
                "property": level_text(value.property),
                "context": level_text(LEVEL_SEPARATOR.join(value.context)),
                "printed_unit": value.quantity and flat_text(value.quantity.printed_unit or ""),
                "subject": flat_text(value.subject),
                "text": flat_text(value.text),
                "notes": flat_text(LEVEL_SEPARATOR.join(value.notes)),
                "doubts": "; ".join(value.doubts),
                "bbox": box_text(value.bbox),
            }
            yield [
                kept_as_text(cell) if isinstance(cell := row.get(column), str) else cell
                for column in MEASUREMENT_HEADER
            ]


def _shown(document: Document) -> Iterator[tuple[str, str | None, str, list[str]]]:
    """Title, SMILES, provenance and details of each compound with a label or a value. All but SMILES is marked up."""
    values = _values_by_compound(document)
    for compound in document.compounds:
        if not (compound.label or values[compound.id]):
            continue
        name = f" ({escape(compound.name)})" if compound.name not in (None, compound.label) and compound.name else ""
        pages, other_files = _pages(compound, document)
        facts = [
            " and ".join(_HOW[how] for how in compound.established) or "no structure was found",
            f"confirmed by its {' and '.join(kinds)}" if (kinds := _confirmations(compound)) else "",
            pages and f"page{'s' * (' ' in pages)} {pages.replace(' ', ', ')}",
            other_files,
        ]
        details = [
            *(f"<b>Conflict, page {check.page}:</b> {escape(check.describe())}" for check in _conflicts(compound)),
            *(f"Doubt: {escape(doubt)}" for doubt in _own_doubts(compound)),
            *_value_lines(values[compound.id], document),
        ]
        title = f"<b>{escape(compound.label or 'unlabelled')}</b>{name}"
        yield title, compound.smiles, escape("; ".join(filter(None, facts))), details


def _value_lines(values: list[MeasuredValue], document: Document) -> list[str]:
    """One for each table or figure."""
    by_source = defaultdict(list)
    for value in values:
        elsewhere = f" of {value.file}" if value.file != document.source.file else ""
        source = (
            f"Under its drawing, page {value.page}"
            if value.source == value.item and value.row is None
            else value.source
        )
        by_source[escape(source + elsewhere + (f", as the {value.role}" if value.role else ""))].append(value)
    mixed = {source for source, own in by_source.items() if len({each.subject for each in own}) > 1}
    return [
        f"{source}: {'; '.join(_value_text(value, source in mixed) for value in own)}"
        for source, own in by_source.items()
    ]


def _value_text(value: MeasuredValue, with_subject: bool) -> str:
    quantity = value.quantity
    unit = f" {quantity.printed_unit}" if quantity and quantity.printed_unit and quantity.unit_from != "cell" else ""
    if quantity and quantity.factor:
        # A property that shows the power shows its unit too.
        unit = "" if "10<sup>" in without_emphasis(value.property) else f" × {quantity.factor:g}{unit}"
    context = ", ".join([value.subject] * with_subject + value.context)
    return f"{value.property}{f' ({context})' if context else ''} = {value.text}{unit}".lstrip()


def compounds_markdown(document: Document) -> str:
    lines = []
    for title, smiles, provenance, details in _shown(document):
        structure = f" `{smiles}`" if smiles else ""
        lines.append(f"- {as_inline_markdown(title)}:{structure} ({as_inline_markdown(provenance)})")
        lines += [f"  - {as_inline_markdown(detail)}" for detail in details]
    return "\n".join([f"## {HEADING}", "", *lines]) if lines else ""


def compounds_html(document: Document) -> str:
    entries = [
        f"<li>{as_html(title)}: {f'<code>{as_html(escape(smiles))}</code> ' if smiles else ''}({as_html(provenance)})"
        f"<ul>{''.join(f'<li>{as_html(detail)}</li>' for detail in details)}</ul></li>"
        for title, smiles, provenance, details in _shown(document)
    ]
    return f'<h2>{HEADING}</h2><ul class="compounds">{"".join(entries)}</ul>' if entries else ""
