"""What a reader makes of a run's figures and papers. It is given a file, and nothing else of a problem."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docproc.bench.digests import digest
from docproc.bench.exhibits import Exhibit, Paper, Shown, cited_item, ingested
from docproc.bench.folder import RunFolder
from docproc.bench.records import Description, Section, StoredReading
from docproc.describe import completeness
from docproc.document import Block, Document, Figure
from docproc.document.markup import flat_text
from docproc.export.blocks import block_markdown
from docproc.export.order import reading_order
from docproc.export.tables import table_markdown
from docproc.export.text import full_caption
from docproc.find.entries import entries_of
from docproc.options import Options
from docproc.pdf import open_pdf
from docproc.pipeline.describing import describe_picture, describe_stored, read_thoroughly
from docproc.sketch.picture import encode_png
from docproc.sources.files import read_file

PAGE_PX_PER_PT = 150 / 72
MAX_PAGE_SIDE_PX = 4000


def reading_key(exhibit: Exhibit) -> str:
    return digest(exhibit.key, exhibit.numbers if isinstance(exhibit, Paper) else exhibit.item)


class Readings:
    """Each is stored in the run's folder, so that a resumed run shows the solver the same text."""

    def __init__(self, folder: RunFolder, reader: str, prefer_curated: bool) -> None:
        self.folder, self._reader, self._prefer_curated = folder, reader, prefer_curated
        self._offsets = {reading.key: offset for offset, reading in folder.readings.placed()}
        self._pages: dict[tuple[str, int], Path] = {}

    def is_curated(self, exhibit: Exhibit, whose: str) -> bool:
        return whose == "chosen" and self._prefer_curated and isinstance(exhibit, Shown) and bool(exhibit.curated)

    def is_read(self, exhibit: Exhibit) -> bool:
        return reading_key(exhibit) in self._offsets

    def _stored(self, exhibit: Exhibit) -> StoredReading:
        key = reading_key(exhibit)
        if key not in self._offsets:
            if isinstance(exhibit, Paper):
                options = Options.parse(pages=exhibit.pages, reader=self._reader)
                document = read_thoroughly(read_file(exhibit.file), str(exhibit.file), options)
                compounds = list(map(list, entries_of(document)))
                reading = StoredReading(key=key, sections=list(self._sections(document)), compounds=compounds)
            else:
                reading = StoredReading(key=key, sections=[self._read_figure(exhibit)])
            self._offsets[key] = self.folder.readings.append(reading)
        return self.folder.readings.at(self._offsets[key])

    def sections(self, exhibit: Exhibit) -> list[Section]:
        return self._stored(exhibit).sections

    def compounds(self, paper: Paper) -> list[list[Any]]:
        return self._stored(paper).compounds

    def description(self, exhibit: Exhibit, whose: str) -> Description:
        """`whose` is a Mode's `descriptions`."""
        if isinstance(exhibit, Shown) and self.is_curated(exhibit, whose):
            return Description(text=exhibit.curated or "", source="curated", completeness="unchecked")
        sections = self.sections(exhibit)
        text = "\n\n".join(part for section in sections for part in (section.text, section.description) if part)
        states = {completeness(section.description) for section in sections if section.figure}
        state = completeness(text) if isinstance(exhibit, Shown) else "partial" if states - {"complete"} else "complete"
        return Description(text=text, source=self._reader, completeness=state)

    def _read_figure(self, shown: Shown) -> Section:
        options = Options.parse(reader=self._reader)
        if shown.paper and (item := cited_item(document := ingested(shown.paper), shown.item or "")):
            return Section(text="", description=describe_stored(item, document, options))
        return Section(text="", description=describe_picture(read_file(shown.file or Path()), shown.id, options))

    def _sections(self, document: Document) -> Iterator[Section]:
        texts: list[str] = []
        for item in reading_order(document):
            if isinstance(item, Figure):
                yield self._figure_section("\n\n".join(texts), item, document)
                texts = []
            else:
                texts.append(
                    block_markdown(item, document) if isinstance(item, Block) else table_markdown(item, document)
                )
        texts += [f"(Reader's warning, page {notice.page or 1}: {notice.message}.)" for notice in document.warnings]
        yield Section(text="\n\n".join(texts))

    def _figure_section(self, before: str, figure: Figure, document: Document) -> Section:
        crop = document.images.get(figure.image or "")
        return Section(
            text=f"{before}\n\n[figure] {flat_text(full_caption(figure))}".strip(),
            figure=figure.id,
            description=figure.description or "",
            image=self.folder.keep_image(crop) if crop else None,
        )

    def pages(self, paper: Paper) -> list[Path]:
        if missing := [number for number in paper.numbers if (paper.key, number) not in self._pages]:
            with open_pdf(read_file(paper.file), str(paper.file)) as pdf:
                for number in missing:
                    sketch = pdf.sketch(number)
                    scale = min(PAGE_PX_PER_PT, MAX_PAGE_SIDE_PX / max(sketch.box.width, sketch.box.height))
                    name = self.folder.keep_image(encode_png(sketch.pixels(scale)))
                    self._pages[paper.key, number] = self.folder.path / name
        return [self._pages[paper.key, number] for number in paper.numbers]
