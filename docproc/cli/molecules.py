"""docproc molecules"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from docproc.cli.common import AsJson, Files, Ocr, Pages, ReaderName, each_document, json_records, print_text, say

if TYPE_CHECKING:
    from docproc.document import Document


class Form(StrEnum):
    CSV = "csv"
    SMILES = "smiles"
    SDF = "sdf"


def molecules(
    files: Files,
    form: Annotated[
        Form, typer.Option("--format", case_sensitive=False, help="smiles is SMILES, label and confidence, with tabs.")
    ] = Form.SMILES,
    pages: Pages = None,
    reader: ReaderName = None,
    ocr: Ocr = None,
    as_json: AsJson = False,
) -> None:
    """Print the molecules that papers or pictures draw."""
    with json_records(as_json) as records:
        for number, document in enumerate(each_document(files, "molecules", pages, reader=reader, ocr=ocr)):
            file = document.source.file
            if not document.molecules:
                say(f"docproc: {file}: no molecules were found")
            if as_json:
                records += [{"file": file, **m.model_dump(mode="json", exclude={"image"})} for m in document.molecules]
                continue
            print_text(_text(document, form, first=not number))
            for each in document.molecules if form is Form.SMILES else ():
                if each.doubts:
                    say(f"docproc: {file}, page {each.page}: {each.label or each.id}: {'; '.join(each.doubts)}")


def _text(document: "Document", form: Form, first: bool) -> str:
    from docproc.export.molecules import HEADER, molecule_row, sdf_text
    from docproc.spreadsheet import csv_text

    if form is Form.SDF:
        return sdf_text(document.molecules, document.source.file)
    if form is Form.CSV:
        # The last column is the crop, which only ingest writes.
        rows = [[document.source.file, *molecule_row(each)[:-1]] for each in document.molecules]
        return csv_text([["file", *HEADER[:-1]]] * first + rows)
    return "".join(
        f"{each.smiles}\t{''.join(filter(str.isprintable, each.label or each.id))}\t{each.confidence:.2f}\n"
        for each in document.molecules
        if each.smiles
    )
