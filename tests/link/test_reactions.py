"""Reactions in typeset schemes, as vectors and as pictures."""

import csv
import io

import pymupdf
import pytest
from reportlab.graphics import renderPDF
from reportlab.graphics.shapes import Drawing, Line

import docproc
from docproc.chemistry.reactions.conditions import yield_in
from docproc.export.markdown import document_markdown
from docproc.export.reactions import reaction_files
from fixtures.generator.fonts import SANS
from tests.link.schemes import arrow, line, mol, paper, words

PHENOL, ANISOLE, BROMIDE = "Oc1ccccc1", "COc1ccccc1", "COc1ccc(Br)cc1"
BENZYL, ETHER = "BrCc1ccccc1", "c1ccc(COc2ccccc2)cc1"
FIRST, SECOND = f"{PHENOL}>>{ANISOLE}", f"{ANISOLE}>>{BROMIDE}"


def first_step():
    return mol(PHENOL, 60, 130, "1"), arrow(100, 130, 160, 130), mol(ANISOLE, 200, 130, "2")


def alkylation():
    conditions = words(188, 125, "K_2CO_3, DMF"), words(200, 110, "2 h, 85%")
    drawn = mol(PHENOL, 50, 120, "1"), mol(BENZYL, 135, 120, "2"), mol(ETHER, 320, 120, "3")
    return *drawn, words(88, 118, "+"), arrow(180, 120, 250, 120), *conditions


def equations(document):
    return [each.smiles for each in document.reactions]


@pytest.mark.parametrize(
    ("start", "ends", "end"),
    [
        ((250, 120), (200, 120, 140, 120), (90, 120)),
        ((100, 145), (100, 108, 100, 62), (100, 35)),
        ((100, 35), (100, 62, 100, 108), (100, 145)),
        ((60, 140), (100, 115, 160, 70), (200, 45)),
    ],
)
def test_arrows_point_any_way(start, ends, end):
    assert equations(paper(mol(PHENOL, *start, "1"), arrow(*ends), mol(ANISOLE, *end, "2"))) == [FIRST]


def test_a_sum_with_conditions_is_written_out():
    document = paper(*alkylation())
    (row,) = csv.DictReader(io.StringIO(reaction_files(document)["reactions.csv"].decode("utf-8-sig")))
    expected = ["1 + 2", "3", f"{PHENOL}.{BENZYL}>>{ETHER}", "K2CO3, DMF; 2 h, 85%", "85%"]
    assert [row[column] for column in ("reactants", "products", "smiles", "conditions", "yield")] == expected
    assert "1 + 2 → 3" in document_markdown(document)


def test_a_picture_gives_the_same_reaction(tmp_path):
    with pymupdf.open(stream=renderPDF.drawToString(Drawing(400, 170, *alkylation(), initialFontName=SANS))) as pdf:
        pdf[0].get_pixmap(dpi=300).save(tmp_path / "scheme.png")
    (reaction,) = docproc.extract(tmp_path / "scheme.png", only="molecules").reactions
    assert (reaction.smiles, reaction.yield_) == (f"{PHENOL}.{BENZYL}>>{ETHER}", "85%")


def test_what_is_drawn_at_the_arrow_is_a_reactant():
    items = mol(PHENOL, 50, 110, "1"), arrow(90, 110, 190, 110), mol(BENZYL, 140, 150, "2"), mol(ETHER, 260, 110, "3")
    assert equations(paper(*items)) == [f"{PHENOL}.{BENZYL}>>{ETHER}"]


def test_a_written_reactant_is_read_as_a_formula():
    items = mol(PHENOL, 40, 120, "1"), words(80, 118, "+"), words(98, 118, "MeI"), arrow(155, 120, 215, 120)
    (reaction,) = paper(*items, mol(ANISOLE, 260, 120, "2")).reactions
    assert (reaction.smiles, reaction.reactant_texts) == (f"{PHENOL}.CI>>{ANISOLE}", ["MeI"])


def test_an_equilibrium_is_one_reaction():
    arrows = arrow(100, 122.5, 160, 122.5), arrow(160, 117.5, 100, 117.5)
    (reaction,) = paper(mol(PHENOL, 60, 120, "1"), *arrows, mol("O=C1C=CC=CC1", 200, 120, "2")).reactions
    assert (reaction.arrow, reaction.smiles) == ("equilibrium", f"{PHENOL}>>O=C1C=CC=CC1")


def test_a_row_that_wraps_is_followed_with_a_doubt():
    document = paper(*first_step(), arrow(240, 130, 300, 130), mol(BROMIDE, 60, 50, "3"))
    assert equations(document) == [FIRST, SECOND]
    assert [bool(each.doubts) for each in document.reactions] == [False, True]


@pytest.mark.parametrize(("x", "text"), [(75, "*2*"), (50, "anisole (*2*)")])
def test_a_compound_may_be_given_by_its_number(x, text):
    document = paper(*first_step(), words(x, 48, text), arrow(100, 50, 160, 50), mol(BROMIDE, 210, 50, "3"))
    assert equations(document) == [FIRST, SECOND]


def test_keys_at_the_arrows_are_spelled_out_from_the_caption():
    second = arrow(240, 130, 300, 130), words(262, 135, "b, c"), mol(BROMIDE, 350, 130, "3")
    caption = "Reagents and conditions: (a) MeI, rt, 90%; (b) NBS, AcOH; (c) NaOH, 75%."
    document = paper(*first_step(), words(128, 135, "a"), *second, caption=caption)
    found = [(each.conditions, each.yield_) for each in document.reactions]
    assert found == [("a) MeI, rt, 90%", "90%"), ("b) NBS, AcOH\nc) NaOH, 75%", "75%")]


def test_a_crossed_arrow_is_not_believed():
    (reaction,) = paper(*first_step(), line(124, 125, 130, 135), line(128, 125, 134, 135)).reactions
    assert reaction.confidence < 0.5 and "crossed out" in reaction.doubts[0]


def test_a_dashed_arrow_is_followed_and_doubted():
    dashes = [line(x, 130, x + 3, 130) for x in range(100, 150, 5)]
    (reaction,) = paper(mol(PHENOL, 60, 130), *dashes, arrow(151, 130, 160, 130), mol(ANISOLE, 200, 130)).reactions
    assert reaction.smiles == FIRST and "dashed" in reaction.doubts[0]


def test_a_heads_outline_is_not_its_shaft():
    corners = [(160, 130), (153, 132), (154.5, 130), (153, 128)]
    outline = [Line(*corners[i - 1], *corners[i], strokeWidth=0.12) for i in range(4)]
    assert equations(paper(*first_step(), *outline)) == [FIRST]


def test_a_compound_that_is_left_out_is_no_reactant():
    document = paper(*first_step(), words(110, 135, "without *3*"), mol(BROMIDE, 400, 50, "3"))
    assert equations(document) == [FIRST]


def test_a_step_that_changes_nothing_is_doubted():
    (reaction,) = paper(mol(PHENOL, 60, 130), arrow(100, 130, 160, 130), mol(PHENOL, 200, 130)).reactions
    assert reaction.doubts == ["both sides were read as the same structure"]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("H2, 10% Pd/C\n(91%)", "91%"),
        ("Pd (5 mol%)", None),
        ("HCl (37%), THF", None),
        ("rt, 25–30%", "25–30%"),
        ("Pd(OAc)2 (5%)", None),
        ("ee: 90%", None),
        ("Cu(OTf)2\n(34%)\nUllmann", "34%"),
    ],
)
def test_yields_are_told_from_strengths(conditions, expected):
    assert yield_in(conditions) == expected
