"""Pages without text, and tables that are pictures, are read by OCR."""

from dataclasses import replace
from typing import TYPE_CHECKING

from docproc.document import Table
from docproc.geometry import Box, connected_groups, enclose, turn_box
from docproc.layout.floats import Float
from docproc.layout.page import Caption, Page
from docproc.layout.prepare import Paper, is_scan
from docproc.pipeline.ocr_doubts import is_recognised
from docproc.readers.text import line_reader
from docproc.sketch import Glyph, Image, Sketch

if TYPE_CHECKING:
    from docproc.sketch.scan import Pose

MAX_CAPTION_GAP_EM = 4.0
MIN_TABLE_SIDE_EM = 3.0
MAX_STRIP_GAP_PT = 1.5
MAX_STRIPS = 400
MAX_STRAY_GLYPHS = 30
LABEL_MARGIN_EM = 4.0


def read_scanned_page(sketch: Sketch, ocr: str, is_picture: bool) -> tuple[Sketch, "Pose | None"]:
    """A scan without a text layer, upright and with its text. Any other page comes back as it is, without a Pose."""
    if ocr == "none" or not is_scan(sketch) or any(glyph.origin == "ocr" for glyph in sketch.glyphs):
        return sketch, None
    from docproc.sketch.scan import read_scan

    # A picture that leaves the page's margins free, with live text beside it, is a figure in a born-digital paper.
    pictures = enclose(image.box for image in sketch.images)
    is_figure = is_picture or sum(not pictures.holds(glyph.box.centre) for glyph in sketch.glyphs) > MAX_STRAY_GLYPHS
    scan = read_scan(sketch, line_reader(ocr), only_if_text=is_figure)
    if scan is None:
        return sketch, None
    stamps = [scan.pose.carried(glyph) for glyph in sketch.glyphs]
    return replace(scan.sketch, glyphs=scan.sketch.glyphs + stamps), scan.pose


def _picture_at(caption: Caption, page: Page) -> list[Image]:
    """The picture under a caption, or else over it, in all its strips."""
    images, own, em = page.sketch.images[:MAX_STRIPS], caption.box, caption.lines[0].size
    reaches = [image.box.grown(MAX_STRIP_GAP_PT) for image in images]
    links = ((i, j) for i, reach in enumerate(reaches) for j in range(i) if reach.touches(images[j].box))
    found = []
    for group in connected_groups(len(images), links):
        box = enclose(images[index].box for index in group)
        near = box.x_overlap(own) > 0 and box.gap_to(own) < MAX_CAPTION_GAP_EM * em
        if near and min(box.width, box.height) > MIN_TABLE_SIDE_EM * em:
            found.append(((box.centre[1] < own.y0, box.gap_to(own)), group))
    return [images[index] for index in min(found)[1]] if found else []


def read_pictured_tables(paper: Paper, tables: list[Float[Table]], sketches: dict[int, Sketch], ocr: str) -> set[int]:
    """Where a table's caption has only a picture, put what that shows into `sketches`. Gives the pages that changed."""
    claimed = {caption for table in tables for caption in table.captions}
    changed = set()
    for page in paper.pages:
        if ocr == "none" or page.scanned or any(glyph.origin == "ocr" for glyph in page.sketch.glyphs):
            continue
        for caption in page.captions:
            if caption.kind == "table" and caption not in claimed and (strips := _picture_at(caption, page)):
                box = turn_box(enclose(strip.box for strip in strips), -page.quarters)
                if read := _with_picture_read(sketches[page.number], box, ocr):
                    sketches[page.number] = read
                    changed.add(page.number)
    return changed


def _with_picture_read(sketch: Sketch, box: Box, ocr: str) -> Sketch | None:
    from docproc.sketch.scan import read_scan

    kept = [image for image in sketch.images if not box.grown(MAX_STRIP_GAP_PT).covers(image.box)]
    done = any(is_recognised(glyph) and box.holds(glyph.box.centre) for glyph in sketch.glyphs)
    scan = None if done else read_scan(sketch, line_reader(ocr), box)
    if scan is None:
        return None
    found = scan.sketch
    return replace(
        sketch, shapes=sketch.shapes + found.shapes, glyphs=sketch.glyphs + found.glyphs, images=kept + found.images
    )


def for_drawing_readers(sketch: Sketch, page: Page) -> Sketch:
    """On an OCRed page they get one picture around all the drawings, with their labels, and trace it themselves."""
    read = [glyph for glyph in page.sketch.glyphs if is_recognised(glyph)]
    if 2 * len(read) <= len(page.sketch.glyphs):
        return _with_table_whole(sketch, page, read) if read else sketch
    bare = replace(sketch, shapes=[], glyphs=[glyph for glyph in sketch.glyphs if glyph.origin != "ocr"], images=[])
    if not sketch.images:
        return bare
    around = enclose(image.box for image in sketch.images).grown(LABEL_MARGIN_EM * read[len(read) // 2].size)
    box = around.intersection(page.sketch.box) or around
    return replace(bare, images=[_as_one(sketch.images, box, page)])


def _as_one(parts: list[Image], box: Box, page: Page) -> Image:
    finest = max(parts, key=lambda image: image.box.area)
    scale = finest.columns / finest.box.width
    return Image(box, round(box.width * scale), round(box.height * scale), lambda: page.sketch.pixels(scale, box))


def _with_table_whole(sketch: Sketch, page: Page, read: list[Glyph]) -> Sketch:
    """The drawings of a pictured table are traced together, since a small group is known by its neighbours."""
    box, margin = enclose(glyph.box for glyph in read), LABEL_MARGIN_EM * read[len(read) // 2].size
    parts = [image for image in sketch.images if image.box.touches(box.grown(margin))]
    if not parts:
        return sketch
    whole = _as_one(parts, enclose(image.box for image in parts).grown(margin), page)
    return replace(sketch, images=[*(image for image in sketch.images if image not in parts), whole])
