"""From Pages and their tables to blocks in reading order, and figures."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from docproc.document import Block, BlockKind, Figure, Table
from docproc.geometry import Box, turn_box
from docproc.layout.body import is_prose
from docproc.layout.columns import Column, page_columns
from docproc.layout.figure_regions import gather
from docproc.layout.figures import find_figures
from docproc.layout.floats import Float
from docproc.layout.formulas import find_formulas
from docproc.layout.front import mark_front_matter
from docproc.layout.headings import mark_headings
from docproc.layout.joins import join_units
from docproc.layout.metadata import front_matter
from docproc.layout.notes import mark_footnotes, mark_list_items
from docproc.layout.page import Page, Passage
from docproc.layout.prepare import Paper
from docproc.layout.references import mark_references
from docproc.layout.spelling import Speller
from docproc.layout.units import Unit, in_reading_order
from docproc.sketch.words import Line

AnyFloat = Float[Figure] | Float[Table]
Guard = Callable[[str, int | None], AbstractContextManager[None]]
FORMULA_MARGIN_PT = 1.5
PLAIN_KINDS = ("title", "heading", "authors", "furniture", "line_number")
"""Bold type is their nature, and no emphasis."""


@dataclass(frozen=True)
class Arrangement:
    blocks: list[Block]
    figures: list[Float[Figure]]
    tables: list[Float[Table]]
    title: str | None
    authors: list[str]
    abstract: str | None
    not_drawn: dict[Page, list[Box]]
    """Where no drawing is looked for: the masthead, running text, captions, and floats of the page turned."""

    @property
    def floats(self) -> list[AnyFloat]:
        return [*self.figures, *self.tables]


def _areas_on(page: Page, floats: list[AnyFloat]) -> list[Box]:
    """In this Page's coordinates, also those that were found on the same page turned."""
    return [
        turn_box(box, page.quarters - other.quarters)
        for each in floats
        for other, box in each.areas
        if other.number == page.number
    ]


def _outside(passages: list[Passage], areas: list[Box]) -> list[Passage]:
    kept = []
    for passage in passages:
        lines = [line for line in passage.lines if not any(area.holds(line.box.centre) for area in areas)]
        if lines:
            kept.append(passage if len(lines) == len(passage.lines) else replace(passage, lines=lines))
    return kept


def _formula_unit(page: Page, box: Box, passages: list[Passage]) -> Unit:
    lines = [line for passage in passages for line in passage.lines if box.holds(line.box.centre)]
    tall = box.height > 4 * max((line.size for line in lines), default=0)
    lines.sort(key=lambda line: (line.baseline // (2 * line.size) if tall else 0, line.box.x0))
    return Unit(page, box.grown(FORMULA_MARGIN_PT), "formula", Passage(lines) if lines else None)


def _page_units(
    page: Page, paper: Paper, floats: list[AnyFloat], numbered: list[Box], columns: list[Column]
) -> list[Unit]:
    areas = _areas_on(page, floats)
    free = _outside(page.passages, areas)
    formulas = [box for box in numbered if not any(area.holds(box.centre) for area in areas)]
    formulas += find_formulas(page, _outside(free, formulas), paper.body, columns, numbered=False)
    units = [_formula_unit(page, box, free) for box in formulas]
    for passage in _outside(free, formulas):
        ornament = len(passage.text) == 1 and not passage.text.isalnum()
        units.append(Unit(page, passage.box, "furniture" if ornament else "paragraph", passage))
    claimed = {caption for each in floats for caption in each.captions}
    for caption in page.captions:
        if caption not in claimed and not any(area.holds(caption.box.centre) for area in areas):
            units.append(
                Unit(page, caption.box, "furniture" if caption.continued else "caption", Passage(caption.lines))
            )
    for each in floats:
        first_page, box = each.areas[0]
        if first_page is page:
            own = [caption for caption in each.captions[:1] if caption in page.captions]
            units.append(Unit(page, box.union(own[0].box) if own else box, "caption", float=each))
    return in_reading_order(units, columns, paper.body.face.size)


def _margin_units(page: Page, lines: list[Line], kind: BlockKind) -> list[Unit]:
    return [Unit(page, line.box, kind, Passage([line])) for line in lines]


def _stray_lines(page: Page, paper: Paper, floats: list[AnyFloat]) -> list[Line]:
    """Slanted text outside every float, such as a watermark."""
    if page.quarters:
        return []
    areas = [area.grown(paper.body.face.size) for area in _areas_on(page, floats)]
    return [line for line in page.slanted if not any(area.holds(line.box.centre) for area in areas)]


def _block(chain: list[Unit], speller: Speller) -> Block:
    first = chain[0]
    lines = [line for unit in chain if unit.passage for line in unit.passage.lines]
    places = [unit.page.place(unit.box) for unit in chain]
    return Block(
        kind=first.kind,
        text=speller.marked(lines, emphasis=first.kind not in PLAIN_KINDS),
        page=places[0].page,
        bbox=places[0].bbox,
        regions=places if len(places) > 1 else [],
        level=first.level,
    )


def _number(chains: list[list[Unit]], paper: Paper) -> tuple[list[Block], list[Float[Figure]], list[Float[Table]]]:
    """Give everything its id in reading order, and tie each float to the block before it."""
    page_of = {caption: page for page in paper.pages for caption in page.captions}
    blocks: list[Block] = []
    floats: dict[str, list[AnyFloat]] = {"figure": [], "table": []}

    def add(chain: list[Unit], of: str | None = None) -> None:
        blocks.append(_block(chain, paper.speller))
        blocks[-1].id, blocks[-1].of = f"block-{len(blocks)}", of

    for chain in chains:
        each = chain[0].float
        if each is None:
            add(chain)
            continue
        noun = "figure" if isinstance(each.item, Figure) else "table"
        floats[noun].append(each)
        each.item.id, each.item.after = f"{noun}-{len(floats[noun])}", blocks[-1].id if blocks else None
        for caption in each.captions:
            add([Unit(page_of[caption], caption.box, "caption", Passage(caption.lines))], of=each.item.id)
    return blocks, floats["figure"], floats["table"]  # type: ignore[return-value]


def _masthead(units: list[Unit]) -> Box | None:
    """What lies over a paper's title. The logos of chemistry journals are often rings and bonds."""
    title = next((unit for unit in units if unit.kind == "title"), None)
    if title is None or not any(unit.kind == "authors" for unit in units):
        return None
    box = title.page.sketch.box._replace(y1=title.box.y0)
    return None if any(unit.float and unit.page is title.page and box.holds(unit.box.centre) for unit in units) else box


def _not_drawn(paper: Paper, units: list[Unit], floats: list[AnyFloat]) -> dict[Page, list[Box]]:
    boxes = {page: [caption.box for caption in page.captions] for page in paper.pages}
    for unit in units:
        if unit.passage and unit.kind != "formula" and is_prose(unit.passage, paper.body):
            boxes[unit.page] += unit.passage.outline
    if len(paper.pages) > 1 and (masthead := _masthead(units)):
        boxes[paper.pages[0]].append(masthead)
    for page in paper.pages:
        boxes[page] += _areas_on(page, [each for each in floats if each.areas[0][0].quarters != page.quarters])
    return boxes


def _unguarded(step: str, page: int | None) -> AbstractContextManager[None]:
    return nullcontext()


def _floats_and_formulas(
    paper: Paper, tables: list[Float[Table]], columns: dict[Page, list[Column]], guard: Guard
) -> tuple[list[AnyFloat], dict[Page, list[Box]]]:
    """The tables and figures, and each Page's numbered formulas."""
    claimed = {caption for table in tables for caption in table.captions}
    floats: list[AnyFloat] = [*tables]
    numbered: dict[Page, list[Box]] = {page: [] for page in paper.pages}
    materials = {}
    for page in paper.pages:
        with guard("find the figures", page.number):
            taken = _areas_on(page, floats)
            numbered[page] = find_formulas(
                page, _outside(page.passages, taken), paper.body, columns[page], numbered=True
            )
            taken += numbered[page]
            materials[page] = gather(page, _outside(page.passages, taken), taken, paper.body, columns[page])
    captions = {page: [caption for caption in page.captions if caption not in claimed] for page in materials}
    with guard("find the figures", None):
        floats += find_figures(captions, materials, paper.speller)
    return floats, numbered


def _with_margins(page: Page, units: list[Unit], strays: list[Line]) -> list[Unit]:
    heads = [line for line in page.furniture if line.box.y1 < page.sketch.box.centre[1]]
    feet = [line for line in page.furniture if line not in heads] + strays
    numbers = _margin_units(page, page.line_numbers, "line_number")
    return _margin_units(page, heads, "furniture") + units + numbers + _margin_units(page, feet, "furniture")


def arrange(
    paper: Paper, tables: list[Float[Table]], stored_title: str | None = None, guard: Guard = _unguarded
) -> Arrangement:
    """`guard(step, page)` is entered around each step that the text can do without."""
    body, columns = paper.body, page_columns(paper.pages, paper.body)
    floats, numbered = _floats_and_formulas(paper, tables, columns, guard)
    running_heads = [line.text for page in paper.pages[1:3] for line in page.furniture]
    units: list[Unit] = []
    for page in paper.pages:
        on_page = _page_units(page, paper, floats, numbered[page], columns[page])
        with guard("tell notes and front matter from the text", page.number):
            if page.number == 1 and not page.quarters:
                mark_front_matter(on_page, body, stored_title, running_heads)
            mark_footnotes(on_page, body, columns[page])
        units += _with_margins(page, on_page, _stray_lines(page, paper, floats))
    with guard("tell headings and references from the text", None):
        mark_headings(units, body)
        mark_references(units)
        mark_list_items(units)
    chains = join_units(units)
    blocks, figures, tables = _number(chains, paper)
    return Arrangement(blocks, figures, tables, *front_matter(chains, paper.speller), _not_drawn(paper, units, floats))
