"""A document's figures, each with its label and caption."""

import re
from collections import Counter

from docproc.document import Figure
from docproc.layout.captions import title_lines
from docproc.layout.figure_regions import Material, Region, Side, find_regions, seed_on_side
from docproc.layout.floats import Float
from docproc.layout.page import Caption, Page
from docproc.layout.spelling import Speller

CROP_MARGIN_PT = 2.0
MASTHEAD_SHARE = 0.16
"""Of the first page's height: a drawing up there without a caption is the journal's logo."""
FOOT_SHARE = 0.1


def _noun(caption: Caption) -> str:
    return caption.label[:3].lower()


def _label_key(label: str) -> str:
    """Alike for "Fig. 2" and "FIGURE 2"."""
    return re.sub(r"[\s.]|(?<=fig)ure", "", label.lower())


def _usual_sides(captions: dict[Page, list[Caption]], materials: dict[Page, Material]) -> dict[str, Side]:
    """Each kind of caption votes where its drawing is on one side only; a journal may put schemes' captions on top."""
    lead: Counter[str] = Counter()
    for page, on_page in captions.items():
        for caption in on_page:
            above, below = (bool(seed_on_side(caption, side, materials[page])) for side in ("above", "below"))
            lead[_noun(caption)] += above - below
    return {noun: "above" if votes > 0 or (votes == 0 and noun != "tab") else "below" for noun, votes in lead.items()}


def _is_logo(page: Page, region: Region) -> bool:
    area, box = page.sketch.box, region.box
    high = box.centre[1] < area.y0 + MASTHEAD_SHARE * area.height
    low = box.centre[1] > area.y1 - FOOT_SHARE * area.height
    return page.number == 1 and region.caption is None and (high or low) and bool(page.passages)


def _is_lone_picture(page: Page) -> bool:
    """An image file or a plate with no text that was read: all of it is one figure."""
    return page.scanned and not page.sketch.glyphs


def _adopt_across_pages(found: list[tuple[Page, Region]], captions: dict[Page, list[Caption]]) -> None:
    """A page-high figure has its caption on the next page, and a caption on top can be left on the page before."""
    placed = {region.caption for _, region in found}
    pages = {caption: page for page, on_page in captions.items() for caption in on_page}
    for caption, page in pages.items():
        if caption in placed or caption.continued:
            continue
        step = -1 if caption.box.centre[1] < page.sketch.box.centre[1] else 1
        loose = [region for other, region in found if other.number == page.number + step and region.caption is None]
        if loose:
            max(loose, key=lambda region: region.box.area).caption = caption


def find_figures(
    captions: dict[Page, list[Caption]], materials: dict[Page, Material], speller: Speller
) -> list[Float[Figure]]:
    """`captions` holds those that no table has claimed."""
    sides = _usual_sides(captions, materials)
    found: list[tuple[Page, Region]] = []
    # A turned Page goes first, so that the upright one does not take its drawing for a figure without a caption.
    for page in sorted(materials, key=lambda page: (page.number, -page.quarters)):
        taken = [other.place(region.box).bbox for other, region in found if other.number == page.number]
        if _is_lone_picture(page):
            found.append((page, Region(page.sketch.box.grown(-CROP_MARGIN_PT))))
            continue
        for region in find_regions([(caption, sides[_noun(caption)]) for caption in captions[page]], materials[page]):
            doubled = any(box.touches(page.place(region.box).bbox) for box in taken)
            if region.caption or not (doubled or _is_logo(page, region) or (page.quarters and captions[page])):
                found.append((page, region))
    _adopt_across_pages(found, captions)
    figures: list[Float[Figure]] = []
    by_label: dict[str, Float[Figure]] = {}
    for page, region in found:
        caption, box = region.caption, region.box.grown(CROP_MARGIN_PT)
        place = page.place(box)
        earlier = by_label.get(_label_key(caption.label)) if caption and caption.continued else None
        if earlier and caption:
            earlier.item.regions = [*earlier.item.places, place]
            earlier.areas.append((page, box))
            earlier.captions.append(caption)
            continue
        figure = Float(Figure(page=place.page, bbox=place.bbox), [(page, box)])
        figures.append(figure)
        if caption:
            figure.captions.append(caption)
            figure.item.label, figure.item.caption = caption.label, speller.marked(title_lines(caption)) or None
            by_label[_label_key(caption.label)] = figure
    return figures
