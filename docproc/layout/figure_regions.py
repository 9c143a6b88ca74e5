"""Give each caption on a page the drawing that belongs to it.

A caption takes the nearest drawing on its usual side as a seed. All seeds then grow together, always by the nearest
free piece, as long as they keep clear of running text, captions, tables and each other.
"""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from docproc.geometry import Box
from docproc.layout.body import is_prose, plain_word_share
from docproc.layout.columns import Column, span_of, starts_at_margin
from docproc.layout.graphics import find_graphics
from docproc.layout.page import Body, Caption, Page, Passage

Side = Literal["above", "below", "beside"]

MAX_SEED_GAP_EM = 14.0
MAX_SIDE_SEED_GAP_EM = 6.0
MIN_SEED_SIDE_EM = 1.2
MAX_PANEL_GAP_EM = 12.0
MAX_LABEL_GAP_EM = 2.2
MAX_RULE_GAP_EM = 0.6
OTHER_COLUMN_PENALTY_EM = 5.0
CLEARANCE_SLACK_PT = 1.5
MIN_UNCAPTIONED_SIDE_EM = 3.0
MIN_UNCAPTIONED_AREA_EM2 = 45.0
MIN_SCAFFOLD_AREA_EM2 = 10.0
"""Of a drawing right under a table's caption, where even a small one is no ornament."""
MAX_UNCAPTIONED_GAP_EM = 4.0
MAX_UNCAPTIONED_TEXT_SHARE = 0.3
MIN_DRAWING_SHAPES = 12
MAX_RULE_OVERHANG_EM = 3.0
MIN_TEXT_SIZE = 0.85
"""As a share of the body's size."""
MIN_TITLE_SIZE = 1.3
MAX_HEADING_GAP_EM = 4.5


@dataclass(frozen=True)
class Material:
    """What is on a page besides its captions."""

    drawings: list[Box]
    labels: list[Box]
    rules: list[Box]
    obstacles: list[Box]
    columns: list[Column]
    em: float
    tints: frozenset[Box]
    """The drawings that are only a coloured ground, which without a caption is a box of text."""
    table_captions: list[Box]


@dataclass(eq=False)
class Region:
    box: Box
    caption: Caption | None = None
    side: Side = "above"
    refused: set[Box] = field(default_factory=set)


def _is_main_text(passage: Passage, body: Body, columns: list[Column]) -> bool:
    """Prose that is no part of a figure, as the sentences in a flow chart are."""
    if not is_prose(passage, body):
        return False
    flush = any(abs(passage.box.x0 - column.left) < 0.6 * passage.size for column in columns)
    if passage.size < MIN_TEXT_SIZE * body.face.size:
        return flush or passage.box.width > 0.9 * body.width
    return starts_at_margin(passage, columns) or not columns or len(passage.lines) > 2


def _stands_in_text(passage: Passage, prose: list[Passage], body: Body, columns: list[Column]) -> bool:
    """A title, a heading, the stray last line of a paragraph, or a note under a scheme."""
    if passage.size > MIN_TITLE_SIZE * body.face.size and passage.word_count > 3 and plain_word_share(passage) > 0.5:
        return True
    if not starts_at_margin(passage, columns) or sum(map(str.isalpha, passage.text)) < 4:
        return False
    if passage.lines[0].words[0].scripts[0] == "sup" and passage.word_count > 3:
        return True
    leads_text = any(
        0 < other.box.y0 - passage.box.y1 < MAX_HEADING_GAP_EM * body.face.size and other.box.x_overlap(passage.box) > 0
        for other in prose
    )
    in_family = passage.face.font[:6] == body.face.font[:6] or passage.text[0].isdigit()
    return passage.size > MIN_TEXT_SIZE * body.face.size and (leads_text or in_family)


def gather(page: Page, passages: list[Passage], taken: list[Box], body: Body, columns: list[Column]) -> Material:
    em = body.face.size
    prose = [passage for passage in passages if _is_main_text(passage, body, columns)]
    obstacles = taken + [caption.box for caption in page.captions] + [box for p in prose for box in p.outline]
    drawings, rules = find_graphics(page, obstacles, em)
    large = [box.grown(0.2 * em) for box in drawings if min(box.width, box.height) > 3 * em]
    labels = [line.box for line in page.slanted]
    for passage in [passage for passage in passages if passage not in prose]:
        within = any(box.holds(passage.box.centre) for box in large)
        (obstacles if not within and _stands_in_text(passage, prose, body, columns) else labels).append(passage.box)
    # Marks on a heading, such as its bullet or the bar behind it, are no drawings.
    drawings = [box for box in drawings if not any(_decorates(box, obstacle, em) for obstacle in obstacles)]
    large_fills = (shape for shape in page.sketch.shapes if shape.filled and shape.box.area > em * em)
    plain = [shape.box for shape in large_fills if sum(len(path.points) for path in shape.paths) == 4]
    tints = [box for box in drawings if any(other.covers(box.grown(-0.5 * em)) for other in plain)]
    detail = [mark.box.centre for mark in page.sketch.shapes if mark.box.area < 4 * em * em] if tints else []
    xs, ys = np.array(detail).reshape(-1, 2).T
    pictures = [image.box for image in page.sketch.images]
    blank = [
        box
        for box in tints
        if np.count_nonzero((box.x0 <= xs) & (xs <= box.x1) & (box.y0 <= ys) & (ys <= box.y1)) < MIN_DRAWING_SHAPES
        and not any(box.holds(p.centre) for p in pictures)
    ]
    over_tables = [caption.box for caption in page.captions if caption.kind == "table"]
    return Material(drawings, labels, rules, obstacles, columns, em, frozenset(blank), over_tables)


def _decorates(drawing: Box, text: Box, em: float) -> bool:
    return (
        drawing.height < 2.2 * em and drawing.y_overlap(text) > 0.4 * drawing.height and drawing.x_overlap(text) > -em
    )


def _is_clear(box: Box, obstacles: list[Box]) -> bool:
    return not any(min(box.x_overlap(other), box.y_overlap(other)) > CLEARANCE_SLACK_PT for other in obstacles)


def _gap_on_side(piece: Box, caption: Box, side: Side, material: Material) -> float | None:
    """How far the piece lies on that side of the caption, if nothing stands between them."""
    if side == "beside":
        if piece.y_overlap(caption) <= 0 or -piece.x_overlap(caption) > MAX_SIDE_SEED_GAP_EM * material.em:
            return None
        left, right = sorted((piece, caption))
        between, gap = Box(left.x1, max(piece.y0, caption.y0), right.x0, min(piece.y1, caption.y1)), right.x0 - left.x1
    else:
        span = span_of(caption, material.columns)
        upper, lower = (piece, caption) if side == "above" else (caption, piece)
        between, gap = Box(max(piece.x0, span.left), upper.y1, min(piece.x1, span.right), lower.y0), lower.y0 - upper.y1
        if between.width <= 0 or gap > MAX_SEED_GAP_EM * material.em:
            return None
    others = [obstacle for obstacle in material.obstacles if obstacle != caption]
    return gap if gap > -material.em and _is_clear(between, others) else None


def seed_on_side(caption: Caption, side: Side, material: Material, pieces: list[Box] | None = None) -> Box | None:
    if pieces is None:
        pieces = [box for box in material.drawings if min(box.width, box.height) > MIN_SEED_SIDE_EM * material.em]
    gaps = [(gap, piece) for piece in pieces if (gap := _gap_on_side(piece, caption.box, side, material)) is not None]
    return min(gaps)[1] if gaps else None


def _sides_to_try(caption: Caption, usual: Side, material: Material) -> list[Side]:
    """A caption as wide as a column is more likely to be on the other side than beside its figure."""
    other: Side = "below" if usual == "above" else "above"
    narrowest = min((column.right - column.left for column in material.columns), default=math.inf)
    return [usual, other, "beside"] if caption.box.width > 0.8 * narrowest else [usual, "beside", other]


def _seeded(captions: list[tuple[Caption, Side]], material: Material) -> list[Region]:
    regions: dict[Caption, Region] = {}
    # A figure can be nothing but text or thin lines, such as a sequence alignment.
    attempts = [(0, None), (1, None), (2, None), (0, material.drawings + material.labels + material.rules)]
    for choice, pieces in attempts:
        for caption, usual in captions:
            side = _sides_to_try(caption, usual, material)[choice]
            seed = None if caption in regions else seed_on_side(caption, side, material, pieces)
            if seed and all(region.box != seed for region in regions.values()):
                regions[caption] = Region(seed, caption, side)
    return list(regions.values())


def _cost(region: Region, piece: Box, reach_em: float, material: Material) -> float | None:
    gap = region.box.gap_to(piece) / material.em
    overhang = max(piece.width - region.box.width, piece.height - region.box.height) / material.em
    if (
        reach_em == MAX_RULE_GAP_EM
        and overhang > MAX_RULE_OVERHANG_EM
        and max(region.box.width, region.box.height) > 6 * material.em
    ):
        return None  # It frames the figure, or parts it from the text.
    if region.caption is None:
        union = region.box.union(piece)
        if any(rule.width > union.width and union.holds((union.centre[0], rule.y0)) for rule in material.rules):
            return None
        return gap if gap <= min(reach_em, MAX_UNCAPTIONED_GAP_EM) else None
    caption, (x, y) = region.caption.box, piece.centre
    if (region.side == "above" and y > caption.y1) or (region.side == "below" and y < caption.y0):
        return None
    span = span_of(caption.union(region.box), material.columns)
    in_span = span.left <= x <= span.right
    towards_caption = region.box.union(caption).y0 <= y <= region.box.union(caption).y1
    if in_span and towards_caption and reach_em > MAX_RULE_GAP_EM:
        return gap
    return None if gap > reach_em else gap + (0 if in_span else OTHER_COLUMN_PENALTY_EM)


def _grow(regions: list[Region], free: dict[Box, float], material: Material, fixed: list[Box]) -> None:
    """`free` gives each piece's reach in em, and loses the pieces that are taken."""
    while True:
        for piece in [piece for piece in free if any(region.box.covers(piece) for region in regions)]:
            del free[piece]
        offers = [
            (cost, index, piece)
            for index, region in enumerate(regions)
            for piece, reach in free.items()
            if piece not in region.refused and (cost := _cost(region, piece, reach, material)) is not None
        ]
        for _, index, piece in sorted(offers):
            region = regions[index]
            union = region.box.union(piece)
            others = material.obstacles + fixed + [other.box for other in regions if other is not region]
            if _is_clear(union, [other for other in others if _is_clear(region.box, [other])]):
                region.box = union
                break
            region.refused.add(piece)
        else:
            return


def _stands_alone(box: Box, material: Material) -> bool:
    """Whether it is drawing enough to be a figure without a caption."""
    drawn = sum(other.area for other in material.drawings if box.covers(other) and other not in material.tints)
    written = sum(label.area for label in material.labels if box.covers(label))
    heads_table = any(
        0 <= box.y0 - caption.y1 < MAX_UNCAPTIONED_GAP_EM * material.em and box.x_overlap(caption) > 0
        for caption in material.table_captions
    )
    return (
        min(box.width, box.height) > MIN_UNCAPTIONED_SIDE_EM * material.em
        and drawn > (MIN_SCAFFOLD_AREA_EM2 if heads_table else MIN_UNCAPTIONED_AREA_EM2) * material.em**2
        and written < MAX_UNCAPTIONED_TEXT_SHARE * box.area
    )


def find_regions(captions: list[tuple[Caption, Side]], material: Material) -> list[Region]:
    """The regions of the captions that have one, then the sizeable drawings that have no caption."""
    em = material.em
    free = dict.fromkeys(material.rules, MAX_RULE_GAP_EM) | dict.fromkeys(material.labels, MAX_LABEL_GAP_EM)
    for box in material.drawings:
        free[box] = MAX_PANEL_GAP_EM if max(box.width, box.height) > MIN_SEED_SIDE_EM * em else MAX_LABEL_GAP_EM
    regions = _seeded(captions, material)
    _grow(regions, free, material, [])
    tried: list[Box] = []
    for box in sorted(material.drawings, key=lambda box: -box.area):
        if (
            box in free
            and min(box.width, box.height) > 0.6 * MIN_UNCAPTIONED_SIDE_EM * em
            and not any(t.covers(box) for t in tried)
        ):
            loose, rest = Region(box), dict(free)
            _grow([loose], rest, material, [region.box for region in regions])
            tried.append(loose.box)
            if _stands_alone(loose.box, material):
                regions.append(loose)
                free = rest
    return regions
