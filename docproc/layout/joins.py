"""Join the pieces of a paragraph or a reference across columns, pages and floats."""

import re

from docproc.layout.page import Passage, same_size
from docproc.layout.passages import MIN_INDENT_EM, ends_sentence, leaves_room
from docproc.layout.references import entry_number
from docproc.layout.units import Unit

_DIGITS = re.compile(r"\d")
FLOWING = ("paragraph", "list_item", "reference")
MAX_PAGES_APART = 4
MAX_STRAY_WORDS = 3
MIN_WORDS_TO_TELL_FACE = 20
MAX_FLUSH_SHORTFALL_EM = 0.35
MIN_INDENTED_SHARE = 0.3
MAX_DIRECT_GAP_EM = 2.5


def _is_indented(passage: Passage) -> bool:
    return passage.lines[0].box.x0 - passage.left > MIN_INDENT_EM * passage.size


def _uses_indents(units: list[Unit]) -> bool:
    long = [unit.passage for unit in units if unit.kind == "paragraph" and unit.passage and len(unit.passage.lines) > 2]
    return sum(map(_is_indented, long)) > MIN_INDENTED_SHARE * len(long)


def _is_unfinished(passage: Passage, following: Passage) -> bool:
    last = passage.lines[-1]
    return not ends_sentence(last) and not leaves_room(last, following.lines[0], passage.right)


def _continues_reference(chain: list[Unit], passage: Passage) -> bool:
    first, last = chain[0].passage, chain[-1].passage
    assert first and last
    number = entry_number(first)
    if number is not None:
        # A volume or page number can open a continuation too, but it is not punctuated like the entries' numbers.
        own = entry_number(passage)
        alike = _DIGITS.sub("", first.text[:6])[:1] == _DIGITS.sub("", passage.text[:6])[:1]
        return own is None or not (0 < own - number <= 3 or (alike and first.text[len(str(number))] != " "))
    hangs = len(passage.lines) > 1 and passage.lines[1].box.x0 - passage.lines[0].box.x0 > MIN_INDENT_EM * passage.size
    return not hangs and (_is_indented(passage) or passage.text[0].islower() or _is_unfinished(last, passage))


def _continues(previous: Unit, unit: Unit, indents: bool) -> bool:
    before, passage = previous.passage, unit.passage
    assert before and passage
    last, lower_case = before.lines[-1], passage.text[0].islower()
    if not ends_sentence(last) and lower_case and passage.lines[0].words[0].text.rstrip(",.;").isalpha():
        return not _is_indented(passage) or previous.kind == "list_item" or _is_unfinished(before, passage)
    directly_under = (
        previous.page is unit.page
        and unit.box.x_overlap(previous.box) > 0
        and 0 < unit.box.y0 - previous.box.y1 < MAX_DIRECT_GAP_EM * passage.size
    )
    if (
        _is_indented(passage)
        or len(last.words) < 2
        or not {f.font for f in before.faces} & {f.font for f in passage.faces}
    ):
        return False
    if _is_unfinished(before, passage):
        return not directly_under or unit.box.y0 - previous.box.y1 < 0.8 * passage.size
    # A sentence can end just where the column does. Then only a missing indent says that the paragraph goes on.
    flush = before.right - last.box.x1 < MAX_FLUSH_SHORTFALL_EM * last.size and len(before.lines) > 1
    full = flush or (indents and not leaves_room(last, passage.lines[0], before.right))
    run_in_heading = (
        passage.lines[0].words[0].glyphs[0].font != passage.face.font and passage.lines[0].words[0].text.isalpha()
    )
    new_column = (
        unit.page is not previous.page or unit.box.y0 < previous.box.y1 or unit.box.y0 - previous.box.y1 > 8 * last.size
    )
    same_measure = (
        abs((before.right - before.left) - (passage.right - passage.left)) < 3 * last.size or len(passage.lines) == 1
    )
    return full and new_column and same_measure and unit.kind == "paragraph" and not run_in_heading


def _set_alike(last: Unit, unit: Unit) -> bool:
    before, passage = last.passage, unit.passage
    if not (before and passage and last.kind in FLOWING and last.page.quarters == unit.page.quarters):
        return False
    fonts_differ = before.face.font not in {face.font for face in passage.faces} and passage.face.font not in {
        face.font for face in before.faces
    }
    long = min(before.word_count, passage.word_count) > MIN_WORDS_TO_TELL_FACE
    return same_size(before.size, passage.size) and not (long and fonts_differ)


def _open_chain(chains: list[list[Unit]], unit: Unit, indents: bool) -> list[Unit] | None:
    """The earlier chain that this unit goes on with. A box in other type may stand between two halves of a sentence."""
    passage, interrupted = unit.passage, False
    assert passage
    for chain in reversed(chains):
        last = chain[-1]
        if unit.page.number - last.page.number > MAX_PAGES_APART or last.kind == "formula":
            break
        if last.passage and _set_alike(last, unit):
            if "reference" in (last.kind, unit.kind):
                return (
                    chain
                    if last.kind == unit.kind and not interrupted and _continues_reference(chain, passage)
                    else None
                )
            if len(chain) > 1 or last.passage.word_count > MAX_STRAY_WORDS:
                cut = _is_unfinished(last.passage, passage) and len(last.passage.lines) > 1
                return chain if (cut or not interrupted) and _continues(last, unit, indents) else None
        # A heading ends what came before, unless the sentence plainly goes on.
        if last.kind in ("heading", "title") and not passage.text[0].islower():
            break
        interrupted = interrupted or last.kind in (*FLOWING, "heading", "title")
    return None


def join_units(units: list[Unit]) -> list[list[Unit]]:
    """Each chain becomes one block, which stands where the chain starts."""
    indents = _uses_indents(units)
    chains: list[list[Unit]] = []
    for unit in units:
        chain = _open_chain(chains, unit, indents) if unit.kind in FLOWING and unit.passage else None
        if chain is None and unit.kind in ("title", "authors") and chains and chains[-1][0].kind == unit.kind:
            chain = chains[-1]
        if chain is None:
            chains.append([unit])
        else:
            chain.append(unit)
    return chains
