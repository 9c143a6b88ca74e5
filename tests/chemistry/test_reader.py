"""Drawings made stroke by stroke, each with one thing that a scheme may hold."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from docproc.chemistry.debug import debug_picture
from docproc.chemistry.reader import read_scheme
from tests.chemistry.drawings import BOND, Board, canonical, step
from tests.sketch.outlines import sketch_of

CENTRE = (150, 100)


def substituted(label, pen="stroke", **ring):
    board = Board(pen)
    board.bond(board.benzene(CENTRE, **ring)[0], 30, label)
    return board


def only(board):
    (molecule,) = board.read()
    return molecule


@pytest.mark.parametrize("pen", ["stroke", "bar", "capsule"])
def test_every_kind_of_line(pen):
    board = Board(pen)
    corners = board.benzene(CENTRE)
    carbon = board.bond(corners[0], 30)
    board.bond(carbon, 90, "O", "double")
    board.bond(board.bond(carbon, -30), -30, "N", "triple")
    board.bond(corners[3], 210, "MeO")
    molecule = only(board)
    assert (molecule.smiles, molecule.doubts) == (canonical("COc1ccc(C(=O)C#N)cc1"), [])
    assert (molecule.formula, molecule.origin, molecule.page) == ("C9H7NO2", "vector", 1)


def test_a_circle_makes_a_ring_aromatic():
    assert only(substituted("OH", circle=True)).smiles == "Oc1ccccc1"


def test_a_typed_capital_i_in_cl_and_a_zero_for_oxygen():
    assert only(substituted("CI")).smiles == "Clc1ccccc1"
    assert only(substituted("0H")).smiles == "Oc1ccccc1"


def test_the_box_holds_a_long_label():
    assert only(substituted("OCH2CH2CH2CH3")).bbox.x1 > CENTRE[0] + 5 * BOND


def test_generic_groups_are_named_and_unknown_labels_doubted():
    generic, unknown = only(substituted("OR^1")), only(substituted("Qux"))
    assert (generic.smiles, generic.confidence >= 0.9, generic.inchikey) == ("*Oc1ccccc1", True, None)
    assert "$R1;" in generic.cxsmiles
    assert (unknown.smiles, unknown.doubts) == ("*c1ccccc1", ["unknown label Qux"])
    assert unknown.confidence < 0.9 and "Qux" in unknown.cxsmiles


def test_a_hydrogen_stacked_under_its_atom():
    board = Board()
    nitrogen = board.bond(board.benzene(CENTRE)[5], -30, "N")
    board.label((nitrogen[0], nitrogen[1] + 8), "H")
    board.bond(nitrogen, 30, "Ac", from_label=True)
    molecule = only(board)
    assert (molecule.smiles, molecule.doubts) == ("CC(=O)Nc1ccccc1", [])


def phenylethanol(style):
    board = Board()
    carbon = board.bond(board.benzene(CENTRE)[0], 30)
    board.bond(carbon, -30)
    board.bond(carbon, 90, "OH", style)
    return board


@pytest.mark.parametrize(
    ("style", "code"), [("wedge", "S"), ("bold", "S"), ("hash", "R"), ("wavy", "?"), ("plain", "?")]
)
def test_stereo_is_what_the_drawing_gives(style, code):
    molecule = only(phenylethanol(style))
    assert [found for _, found in Chem.FindMolChiralCenters(molecule.to_rdkit(), includeUnassigned=True)] == [code]
    assert molecule.confidence >= 0.9


def test_a_double_bond_spelled_in_a_label_gets_no_geometry():
    molecule = only(substituted("CH=CHCH3"))
    assert molecule.smiles == Chem.MolToSmiles(Chem.MolFromMolBlock(molecule.molblock)) == "CC=Cc1ccccc1"


@pytest.mark.parametrize(("crossed", "smiles"), [(False, "C/C=C/c1ccccc1"), (True, "CC=Cc1ccccc1")])
def test_a_crossed_double_bond_has_no_geometry(crossed, smiles):
    board = Board()
    start = board.bond(board.benzene(CENTRE)[0], 30)
    end = step(start, -30)
    for side in (-1.3, 1.3):
        board.line(step(start, 60, side), step(end, 60, -side if crossed else side))
    board.bond(end, 30)
    assert only(board).smiles == smiles


@pytest.mark.parametrize(("style", "doubts"), [("plain", 0), ("wedge", 1)])
def test_axial_chirality_is_flagged(style, doubts):
    board = Board()
    middle = board.bond(CENTRE, 0, style="double")
    board.bond(board.bond(middle, 0, style="double"), 60, "Ph")
    board.bond(CENTRE, 120, "Br", style=style)
    board.bond(CENTRE, 240, "Cl")
    molecule = only(board)
    assert molecule.smiles == canonical("ClC(Br)=C=Cc1ccccc1")
    assert sum("axial" in doubt for doubt in molecule.doubts) == doubts


def test_a_racemate_is_flagged():
    board = phenylethanol("wedge")
    board.text(145, 135, "(±)-4", font="hebo")
    molecule = only(board)
    assert molecule.label == "4" and molecule.confidence < 0.9 and "&1:" in molecule.cxsmiles


def test_crossing_bonds_make_no_atom():
    board = Board()
    corners = [step(CENTRE, 60 * index, BOND) for index in range(6)]
    for index in range(6):
        board.line(corners[index - 1], corners[index])
    board.bond(corners[1], 60, "OH")
    board.line(step(CENTRE, 90, 3), step(CENTRE, 90, 3 + 1.2 * BOND))
    assert Chem.MolFromSmiles(only(board).smiles).GetRingInfo().NumRings() == 1


def test_label_yield_and_ee_are_kept_apart():
    board = substituted("Br")
    board.text(board.text(130, 132, "3a", font="hebo"), 132, ", 85%", font="tiro")
    board.text(130, 143, "97% ee", font="tiro")
    molecule = only(board)
    assert (molecule.label, molecule.yield_, molecule.ee) == ("3a", "85%", "97%")
    assert molecule.model_dump()["yield"] == "85%"


def test_captions_that_run_into_each_other():
    board = Board()
    for x, number, label in ((100, "5a", "F"), (139, "5b", "Cl")):
        board.bond(board.benzene((x, 100))[1], 90, label)
        board.text(board.text(x - 16, 130, number, font="hebo"), 130, ", 96%", font="tiro")
    assert [(each.label, each.yield_) for each in board.read()] == [("5a", "96%"), ("5b", "96%")]


def test_a_widely_spaced_label():
    board = substituted("NH")
    board.text(188, 88.2, "Boc")
    assert only(board).smiles == "CC(C)(C)OC(=O)Nc1ccccc1"


def test_an_abbreviation_of_several_meanings_is_doubted():
    assert only(substituted("ODMB")).doubts == ["DMB has several meanings; the usual one was taken"]
    assert only(substituted("OTBDMS")).doubts == []


def test_a_label_that_may_be_mirrored_or_not_is_doubted():
    board = Board()
    board.bond(board.benzene(CENTRE)[2], 150, "MeOCO")
    assert only(board).doubts == ["MeOCO may be attached by either of its last two atoms"]


def test_a_skeleton_merged_into_one_outline():
    board = Board()
    shape = board.page.new_shape()
    outer = [step(CENTRE, 30 + 60 * index, BOND + 0.35) for index in range(6)]
    tip = step(CENTRE, 90, 2 * BOND - 5)
    spur = [
        (CENTRE[0] + side, y)
        for side, y in ((0.3, outer[1][1] + 0.17), (0.3, tip[1]), (-0.3, tip[1]), (-0.3, outer[1][1] + 0.17))
    ]
    for points in ([outer[0], *spur, *outer[2:]], [step(CENTRE, 30 - 60 * index, BOND - 0.35) for index in range(6)]):
        shape.draw_polyline([*points, points[0]])
    shape.finish(color=None, fill=(0, 0, 0), even_odd=True)
    shape.commit()
    board.label(step(CENTRE, 90, 2 * BOND), "OH")
    assert only(board).smiles == "OC1CCCCC1"


def test_a_name_over_two_lines():
    board = substituted("CO2H")
    board.text(135, 132, "benzoic")
    board.text(140, 142, "acid")
    assert only(board).label == "benzoic acid"


def test_an_acid_without_a_dot_is_a_salt_unless_it_stands_at_an_arrow():
    salt, reagent = substituted("NH2"), substituted("NH2")
    for board in (salt, reagent):
        board.text(205, 100, "HCl")
    reagent.arrow((198, 105), 40)
    assert [(each.smiles, each.confidence < 0.9) for each in map(only, (salt, reagent))] == [
        ("Cl.Nc1ccccc1", True),
        ("Nc1ccccc1", False),
    ]


def test_a_name_is_the_label_where_there_is_no_number():
    board = substituted("NH2")
    board.text(137, 132, "aniline")
    assert only(board).label == "aniline"


def test_arrows_frames_and_atom_numbers_do_not_mislead():
    board = Board()
    for x, label in ((60, "Br"), (230, "CN")):
        corners = board.benzene((x, 100))
        board.bond(corners[0], 30, label)
        for number in (1, 2, 3, 4):
            place = step((x, 100), 30 + 60 * number, BOND + 5)
            board.text(place[0] - 1.5, place[1] + 2, str(number), size=5)
    board.arrow((115, 100), 70)
    board.text(135, 95, "CuCN")
    board.page.draw_rect((20, 50, 320, 150), width=0.6)
    found = [(each.smiles, each.label, each.doubts) for each in board.read()]
    assert found == [("Brc1ccccc1", None, []), ("N#Cc1ccccc1", None, [])]
    sketch = sketch_of(board.pdf())
    scheme = read_scheme(sketch)
    assert [(round(arrow.tail[0]), round(arrow.tip[0])) for arrow in scheme.arrows] == [(115, 185)]
    assert tuple(debug_picture(sketch, scheme, 1)[100, 150]) == (255, 150, 0)


@pytest.mark.parametrize(
    ("label", "beside", "smiles"),
    [
        ("NMe3^+", "Br^-", "C[N+](C)(C)c1ccccc1.[Br-]"),
        ("NMe3^+", "BF4^-", "C[N+](C)(C)c1ccccc1.F[B-](F)(F)F"),
        ("SO3^-", "Na^+", "O=S(=O)([O-])c1ccccc1.[Na+]"),
        ("NH2", "·HCl", "Nc1ccccc1.Cl"),
        ("NH2", "· 2 HCl", "Nc1ccccc1.Cl.Cl"),
    ],
)
def test_salts_stay_whole(label, beside, smiles):
    board = substituted(label)
    board.text(185, 106, beside)
    molecule = only(board)
    assert (molecule.smiles, molecule.doubts) == (canonical(smiles), [])


def test_a_circled_charge():
    board = substituted("O")
    board.page.draw_circle((183, 78), 3, width=0.4)
    board.line((181, 78), (185, 78), 0.4)
    assert only(board).smiles == "[O-]c1ccccc1"


@pytest.mark.parametrize(("x", "text"), [(100, "R ="), (108, "R ="), (110, "R=")])
def test_a_group_after_an_equals_sign_has_an_attachment_point(x, text):
    board = Board()
    board.bond(board.benzene(CENTRE)[3], 210)
    board.text(x, 117, text)
    molecule = only(board)
    assert (molecule.cxsmiles, molecule.doubts) == ("*c1ccccc1", [])


def test_a_cut_mark_is_an_attachment_point():
    board = Board()
    end = board.bond(board.benzene(CENTRE)[1], 90)
    board.wave((end[0] - 7, end[1] + 3), 0, 14)
    molecule = only(board)
    assert (molecule.smiles, molecule.doubts) == ("*c1ccccc1", [])


def test_a_bond_into_a_ring_leaves_the_position_open():
    board = substituted("OH")
    board.line(step(CENTRE, 180, 4), step(CENTRE, 180, 20))
    board.label(step(CENTRE, 180, 25), "Cl", leftwards=True)
    molecule = only(board)
    assert (molecule.smiles, molecule.confidence < 0.9) == ("*Cl.Oc1ccccc1", True)
    assert "m:" in molecule.cxsmiles


@pytest.mark.parametrize(("count", "smiles", "sure"), [("5", "OCCCCCCc1ccccc1", True), ("n", "OCCc1ccccc1", False)])
def test_repeat_brackets(count, smiles, sure):
    board = Board()
    _, inner, last = board.chain(board.benzene(CENTRE)[0], 30, -30)
    board.bond(last, 30, "OH")
    board.text(inner[0] - 7, inner[1] + 5, "(", size=11)
    board.text(board.text(inner[0] + 3, inner[1] + 5, ")", size=11), inner[1] + 11, count, size=6, font="tiro")
    molecule = only(board)
    assert (molecule.smiles, molecule.confidence >= 0.9) == (smiles, sure)
    assert ("Sg:n:" in molecule.cxsmiles) != sure


def test_a_metal_complex_is_flagged():
    molecule = only(substituted("PdCl"))
    assert "[Pd]" in molecule.smiles and molecule.confidence < 0.9


def test_ink_and_text_left_over_lower_the_confidence():
    blotted, orphan = substituted("OH"), substituted("OH")
    blotted.page.draw_circle(step(CENTRE, 270), 2, color=None, fill=(0, 0, 0))
    orphan.label(step(CENTRE, 270, 2 * BOND), "OMe")
    assert [only(blotted).doubts[0][:20], only(orphan).doubts] == [
        "ink left unexplained",
        ["the text OMe beside it has no bond"],
    ]


def test_a_plot_is_no_molecule():
    board = Board()
    board.page.draw_rect((40, 40, 300, 200), width=0.6)
    board.page.draw_polyline([(40 + 13 * i, 120 + 40 * math.sin(i * i)) for i in range(20)], width=0.6)
    for index, letter in enumerate("CNOSH"):
        x = 70 + 45 * index
        board.line((x, 200), (x, 205))
        board.label((x, 211), letter)
        board.page.draw_polyline([step((x, 60), 18 + 72 * corner, 5) for corner in range(5)], width=0.4, closePath=True)
    assert board.read() == []


@settings(max_examples=25)
@given(
    st.floats(0, 360), st.lists(st.sampled_from([-60, 60]), min_size=2, max_size=3), st.sampled_from(["stroke", "bar"])
)
def test_any_bearing_gives_the_same_molecule(bearing, turns, pen):
    board, degrees = Board(pen), [bearing]
    for turn in turns:
        degrees.append(degrees[-1] + turn)
    points = board.chain(CENTRE, *degrees)
    board.bond(points[0], bearing + 180 + turns[0], "S", "double")
    assert only(board).smiles == canonical("S=C" + "C" * len(degrees))


@settings(max_examples=30)
@given(st.lists(st.tuples(*[st.integers(0, 5)] * 4), max_size=25), st.sampled_from(["N", "OH", "+", "(", "R ="]))
def test_any_scribble_gives_valid_smiles_or_none(lines, text):
    board = Board()
    for x0, y0, x1, y1 in lines:
        board.line((50 + 13 * x0, 50 + 7.5 * y0), (50 + 13 * x1, 50 + 7.5 * y1))
    board.label((76, 65), text)
    for molecule in board.read():
        assert Chem.MolFromSmiles(molecule.smiles) if molecule.smiles else molecule.confidence < 0.9


@pytest.mark.parametrize(
    ("text", "label"),
    [("20 examples", None), ("Time (min)", None), ("mild reaction conditions", None), ("(2S)-His", "(2S)-His")],
)
def test_what_counts_as_a_caption(text, label):
    board = substituted("OH")
    board.page.insert_text((CENTRE[0] - 20, CENTRE[1] + 32), text, fontsize=9)
    assert only(board).label == label


def test_tick_labels_are_no_compound_numbers():
    board = substituted("OH")
    for step_count in range(3):
        board.text(CENTRE[0] - 45 + 40 * step_count, CENTRE[1] + 36, str(30 + 5 * step_count), font="tiro")
    assert only(board).label is None


def test_a_bold_digit_close_under_a_ring_is_its_label_and_a_range_its_yield():
    board = substituted("OH")
    board.text(CENTRE[0] - 2.5, CENTRE[1] + 26, "4", font="hebo")
    board.text(CENTRE[0] - 15, CENTRE[1] + 37, "26-96%")
    assert (only(board).label, only(board).yield_) == ("4", "26-96%")


def test_an_acronym_is_not_spelled_out_as_atoms():
    board = Board()
    corner = board.benzene(CENTRE)[0]
    board.bond(corner, 30, "OMGT")
    assert only(board).doubts == ["unknown label OMGT"]
