import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docproc.document.markup import plain
from docproc.geometry import Box
from docproc.sketch import Glyph
from docproc.sketch.lines import read_lines
from docproc.sketch.sketch import turn_glyph
from docproc.sketch.words import Run, mark_up

SHIFTS = {"": (10, 0), "sub": (7, 2), "sup": (7, -3.5)}


def typed(*parts, x=0.0, y=100.0):
    """Each part is text, or text and its script."""
    glyphs = []
    for part in parts:
        text, script = (part, "") if isinstance(part, str) else part
        size, drop = SHIFTS[script]
        for letter in text:
            if letter != " ":
                box = Box(x + 0.2, y + drop - 0.7 * size, x + size / 2 - 0.2, y + drop)
                glyphs.append(Glyph(letter, box, (x, y + drop), size / 2, size))
            x += 3 if letter == " " else size / 2
    return glyphs


def marked(glyphs):
    return [line.marked for line in read_lines(glyphs)]


def test_scripts_stay_with_their_line():
    glyphs = typed("MnO", ("2", "sub"), " film") + typed("at 10", ("−3", "sup"), " M", y=111)
    assert marked(glyphs) == ["MnO<sub>2</sub> film", "at 10<sup>−3</sup> M"]


def test_a_script_may_open_a_line_and_be_longer_than_its_carrier():
    assert marked(typed(("13", "sup"), "C", ("ortho", "sub"))) == ["<sup>13</sup>C<sub>ortho</sub>"]


def test_signs_alone_can_carry_a_mark():
    assert marked(typed("(%)", ("b", "sup"))) == ["(%)<sup>b</sup>"]


def test_stacked_scripts_are_not_interleaved():
    glyphs = typed("Cr", ("12", "sub")) + typed(("3+", "sup"), x=10)
    assert marked(glyphs) == ["Cr<sub>12</sub><sup>3+</sup>"]


def test_a_raised_ring_is_a_degree_sign():
    assert marked(typed("25 ", ("◦", "sup"), "C")) == ["25 °C"]


def test_an_accent_painted_on_its_own_joins_its_letter():
    accent = Glyph("¨", Box(6, 90, 9, 92), (5, 100), 5, 10)
    first, *rest = typed("Muller")
    assert marked([first, accent, *rest]) == ["Müller"]


@pytest.mark.parametrize("subscript", ["298", "f", "A"])
def test_a_degree_sign_over_a_subscript_is_no_accent(subscript):
    base, *lowered = typed("G", (subscript, "sub"))
    ring = Glyph("°", Box(5.5, 93, 8.5, 96), (5, 100), 4, 10)
    assert marked([base, ring, *lowered]) == [f"G°<sub>{subscript}</sub>"]


def test_a_degree_sign_over_a_capital_a_makes_an_angstrom():
    assert marked([*typed("1.5 A"), Glyph("°", Box(19, 89, 22, 92), (18.5, 96), 4, 10)]) == ["1.5 Å"]


def test_columns_stay_apart():
    assert marked(typed("left") + typed("right", x=32)) == ["left", "right"]


def test_markup_characters_are_escaped():
    assert marked(typed("<b> & <5")) == ["&lt;b> &amp; &lt;5"]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_turned_text_reads_the_same(quarters):
    glyphs = [turn_glyph(glyph, quarters) for glyph in typed("area / cm", ("2", "sup"))]
    assert marked(glyphs) == ["area / cm<sup>2</sup>"]


@given(st.lists(st.text("abcxyz019", min_size=1, max_size=8), min_size=1, max_size=6), st.integers(0, 99))
def test_the_paint_order_does_not_matter(words, seed):
    glyphs = typed("word " + " ".join(words)) + typed("below", y=112)
    random.Random(seed).shuffle(glyphs)
    assert marked(glyphs) == ["word " + " ".join(words), "below"]


@given(st.lists(st.builds(Run, st.text("a<&;lt"), st.sampled_from(["", "sub", "sup"]), st.booleans(), st.booleans())))
def test_marking_up_loses_no_character(runs):
    assert plain(mark_up(runs)) == "".join(run.text for run in runs)
