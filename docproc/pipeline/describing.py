"""Descriptions for their own sake: of a paper's items, of a whole picture, or of an item that was ingested earlier.

Unlike an ingest, these take the time to read the text in pictures.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from docproc.describe import form_of_places, form_of_table, worded
from docproc.describe.form import Form, Text
from docproc.describe.view import Area, View
from docproc.describe.wording import one_line
from docproc.document import Document, Figure, Notice, Place, Table
from docproc.document.markup import flat_text
from docproc.geometry import turn_box
from docproc.options import Options
from docproc.pipeline.descriptions import Describer
from docproc.pipeline.read import read_document
from docproc.readers.vlm import vlm_in
from docproc.sketch.picture import PictureFile, is_picture


class Described(NamedTuple):
    id: str
    label: str | None
    caption: str | None
    page: int
    description: str


def _without_vlm(options: Options) -> Options:
    """A vision model is shown whole figures here, and not each molecule too."""
    return replace(options, reader="native") if vlm_in(options.reader) else options


def read_thoroughly(data: bytes, name: str, options: Options) -> Document:
    describer = Describer(options.reader, options.ocr)
    only = options.only if describer.is_native else options.only - {"molecules", "charts"}
    return read_document(data, name, replace(_without_vlm(options), only=only), describer)


def describe_picture(data: bytes, name: str, options: Options) -> str:
    """An image file as one figure, whatever it holds."""
    describer, sketch = Describer(options.reader, options.ocr), PictureFile(data, name).sketch(1)
    view = View(sketch.pixels(1.0), [Area(1, 0, sketch.box)])
    if not describer.is_native:
        return describer.describe(Form(), [], view)
    document = read_document(
        data, name, replace(_without_vlm(options), pages=((1, 1),), only=options.only - {"figures"})
    )
    lines = [
        Text(flat_text(block.text), by=block.producer, place=Place(page=1, bbox=block.bbox))
        for block in document.blocks
    ]
    return describer.describe(form_of_places([Place(page=1, bbox=sketch.box)], document), lines, view)


def describe_stored(item: Figure | Table, document: Document, options: Options) -> str:
    """From the paper's own reading, which is better than a new one of the crop."""
    vlm, crop = vlm_in(options.reader), document.images.get(item.image or "")
    if isinstance(item, Figure) and item.description and not vlm:
        return item.description
    form = form_of_table(item, document) if isinstance(item, Table) else form_of_places(item.places, document)
    describer = Describer(options.reader, options.ocr)
    if not crop or (isinstance(item, Table) and not (vlm and (form.open_points or not describer.is_native))):
        return worded(form)
    view = View.of(crop, [Area(place.page, 0, place.bbox) for place in item.places])
    if (view.pixels.shape[0] > view.pixels.shape[1]) != (item.bbox.height > item.bbox.width) and not item.regions:
        view = replace(view, areas=[Area(item.page, 1, turn_box(item.bbox, 1))])  # Its crop was turned upright.
    return describer.describe(form, [], view)


def _items(document: Document, options: Options) -> Iterator[Described]:
    items: list[Figure | Table] = [*document.figures, *document.tables]
    for item in sorted(items, key=lambda item: (item.page, item.bbox.y0, item.bbox.x0)):
        text = item.description if isinstance(item, Figure) else describe_stored(item, document, options)
        label, caption = (each and one_line(flat_text(each)) for each in (item.label, item.caption))
        yield Described(item.id, label, caption, item.page, text or worded(Form()))


def describe_file(data: bytes, name: str, options: Options) -> tuple[list[Described], list[Notice]]:
    if is_picture(data) and PictureFile(data, name).page_count == 1 and options.wants_page(1):
        return [Described("figure-1", None, None, 1, describe_picture(data, name, options))], []
    document = read_thoroughly(data, name, options)
    return list(_items(document, options)), document.warnings
