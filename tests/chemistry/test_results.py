import pytest
from hypothesis import given
from hypothesis import strategies as st

from docproc.chemistry.results import add_results
from docproc.document import Molecule


def results(text):
    molecule = Molecule(page=1, bbox=(0, 0, 1, 1), origin="vector")
    add_results(molecule, text)
    return molecule.yield_, molecule.ee, molecule.er


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3a: 85% (92% ee)", ("85%", "92%", None)),
        ("3a 85% yield 92% ee", ("85%", "92%", None)),
        ("3a yield 85% ee 90%", ("85%", "90%", None)),
        ("3a\n92% ee\n85%", ("85%", "92%", None)),
        ("3a 85% ee 90%", (None, None, None)),
        ("3a, 85%, −92% ee", ("85%", "−92%", None)),
        ("3a –85%", ("85%", None, None)),
        ("3a 60–85% yield 80–99% ee", ("60–85%", "80–99%", None)),
        ("3a, 45 ± 3%", ("45±3%", None, None)),
        ("3a, 85% (90% brsm)", ("85%", None, None)),
        ("3a, 85%, dr 95:5 er 90:10", ("85%", None, "90:10")),
        ("3a, 85%, 95:5 er", ("85%", None, "95:5")),
        ("3a, 85%, 90/85% ee", ("85%", None, None)),
        ("Method D: 85%", ("85%", None, None)),
    ],
)
def test_each_word_finds_its_number(text, expected):
    assert results(text) == expected


@pytest.mark.parametrize(
    "text", ["conv. 72%", "50% conversion", "de = 90%", "95% D", "45% inhibition", "Φ = 45%", "10 mol%", "85,5%"]
)
def test_other_percentages_are_no_yields(text):
    assert results(f"3a, {text}") == (None, None, None)


@given(st.lists(st.sampled_from(["85%", "ee", "er", "9:1", "yield", "D", "=", " ", ",", "\n", "3a"]), max_size=12))
def test_a_result_is_always_printed_in_the_text(pieces):
    text = "".join(pieces)
    assert all(each in "".join(text.split()) for each in results(text) if each)
