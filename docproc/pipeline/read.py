"""The steps from a file's bytes to its Document, in order."""

import hashlib
from functools import partial

from docproc.document import Document, Notice, PageSize, Source, Table
from docproc.document.markup import plain
from docproc.identity import Identity
from docproc.layout.arrange import Arrangement, arrange
from docproc.layout.floats import Float, FloatItem
from docproc.layout.prepare import Paper, prepare
from docproc.link.cells import link_cells
from docproc.options import Options
from docproc.pipeline.crops import crop_png
from docproc.pipeline.descriptions import Describer, describe_figures
from docproc.pipeline.drawings import add_drawn_items
from docproc.pipeline.figure_kinds import kind_of
from docproc.pipeline.ocr_doubts import doubt_numbers, ocr_notices
from docproc.pipeline.pages import OpenFile, open_file
from docproc.pipeline.parts import RUN_ON_GROWTH, Part, ReadPart, may_run_on, split
from docproc.pipeline.poses import put_back
from docproc.pipeline.problems import contained
from docproc.pipeline.records import add_records
from docproc.pipeline.scans import read_pictured_tables
from docproc.pipeline.stitching import stitch
from docproc.readers import check_engines
from docproc.sketch.lines import read_lines
from docproc.tables import find_tables


def read_document(
    data: bytes, name: str, options: Options | None = None, describer: Describer | None = None
) -> Document:
    """Raises InputError for a file that cannot be read at all. Lesser trouble becomes a warning."""
    options = options or Options()
    source = source_of(data, name)
    document = stitch([read_part(data, source, options, part, describer) for part in parts_of(data, name, options)])
    add_records(document, (), options)
    return document


def source_of(data: bytes, name: str) -> Source:
    return Source(file=name, sha256=hashlib.sha256(data).hexdigest())


def parts_of(data: bytes, name: str, options: Options) -> list[Part]:
    with open_file(data, name, options) as file:
        return split(file.wanted)


def read_part(
    data: bytes, source: Source, options: Options, part: Part, describer: Describer | None = None
) -> ReadPart:
    """All but the records, which wait for the other parts and for the Supporting Information."""
    check_engines(options)
    document = Document(source=source.model_copy())
    with open_file(data, source.file, options) as file:
        file.read(part.pages(beyond=1))
        if not (part.before or part.after):
            file.check_not_empty()
        identity = None if part.before else file.identity()
        if not file.sketches:
            document.warnings = file.warnings
            return ReadPart(part, document)
        paper, layout, notices = _lay_out_part(file, data, options, part, identity)
        document.warnings = file.warnings + notices
        document.pages = [
            PageSize(page=number, width=round(sketch.box.width, 2), height=round(sketch.box.height, 2))
            for number, sketch in file.sketches.items()
        ]
        _describe_source(document.source, identity, layout)
        if "text" in options.only:
            _add_text(document, file, layout)
        if "tables" in options.only:
            document.tables = [_with_crop(document, file, table, "tables") for table in layout.tables]
        if "figures" in options.only:
            document.figures = [_with_crop(document, file, figure, "figures") for figure in layout.figures]
        add_drawn_items(document, paper, layout, options, file.is_picture)
    doubt_numbers(document, file.lines)
    link_cells(document)
    for figure in document.figures:
        figure.kind = kind_of(figure, document)
    describe_figures(document, layout.figures, describer or Describer.for_ingest(options, file.is_picture))
    put_back(document, file.poses)
    document.warnings.sort(key=lambda notice: notice.page or 0)
    return ReadPart(part, document)


def _lay_out_part(
    file: OpenFile, data: bytes, options: Options, part: Part, identity: Identity | None
) -> tuple[Paper, Arrangement, list[Notice]]:
    """Reads on past the part's pages until its last table or paragraph has ended."""
    beyond = 1
    while True:
        notices: list[Notice] = []
        paper, tables = _paper_and_tables(notices, file, data, options)
        layout = arrange(paper, tables, identity.stored_title if identity else None, partial(contained, notices))
        found = [table.item for table in layout.tables]
        if beyond >= len(part.after) or not may_run_on(part, part.after[beyond - 1], layout.blocks, found):
            return paper, layout, notices
        beyond *= RUN_ON_GROWTH
        file.read(part.pages(beyond))


def _paper_and_tables(
    notices: list[Notice], file: OpenFile, data: bytes, options: Options
) -> tuple[Paper, list[Float[Table]]]:
    def read() -> tuple[Paper, list[Float[Table]]]:
        paper = prepare(file.sketches, file.lines)
        guard = partial(contained, notices, "read the tables")
        return paper, find_tables(paper, options.table_engine, None if file.is_picture else data, guard)

    paper, tables = read()
    if options.only & {"text", "tables", "figures"}:
        with contained(notices, "read the tables that are pictures"):
            if changed := read_pictured_tables(paper, tables, file.sketches, options.ocr):
                for number in sorted(changed):
                    file.lines[number] = read_lines(file.sketches[number].glyphs)
                    file.warnings += ocr_notices(number, file.lines[number], whole_page=False)
                return read()
    return paper, tables


def _describe_source(source: Source, identity: Identity | None, layout: Arrangement) -> None:
    source.title, source.authors, source.abstract = layout.title, layout.authors, layout.abstract
    if identity:
        source.doi, source.licence = identity.doi, identity.licence
        found = {"doi": identity.doi, "arxiv": identity.arxiv, "patent": identity.patent}
        source.identifiers = {scheme: value for scheme, value in found.items() if value}


def _add_text(document: Document, file: OpenFile, layout: Arrangement) -> None:
    document.blocks = layout.blocks
    formulas = [block for block in layout.blocks if block.kind == "formula"]
    for number, block in enumerate(formulas, 1):
        with contained(document.warnings, "crop a formula", block.page):
            path = f"formulas/formula-{number}.png"
            document.images[path] = crop_png([(file.sketches[block.page], block.bbox)], file.is_picture)
            block.image = path
    for block in layout.blocks:
        if block.kind == "caption" and block.of is None:
            message = f'nothing was found for the caption "{plain(block.text)[:40]}"'
            document.warnings.append(Notice(code="caption-alone", message=message, page=block.page))


def _with_crop(document: Document, file: OpenFile, found: Float[FloatItem], folder: str) -> FloatItem:
    item = found.item
    with contained(document.warnings, f"crop {item.label or item.id}", item.page):
        path = f"{folder}/{item.id}.png"
        document.images[path] = crop_png([(page.sketch, box) for page, box in found.areas], file.is_picture)
        item.image = path
    return item
