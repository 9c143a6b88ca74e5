from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

import docproc
from docproc import UsageError, expand_markush
from docproc.chemistry.markush.covering import most_atoms
from docproc.chemistry.markush.nomenclature import _RINGS
from docproc.chemistry.markush.scaffold import read_scaffold
from docproc.link.names.opsin import parse_names
from tests.link.documents import needs_opsin

PHENYL = "**.OCc1ccccc1 |$;R$,m:0:5.6.7.8.9|"
INDOLE = "**.Cc1c[nH]c2ccccc12 |$;R$,m:0:7.8.9.10|"
TWO = "*c1ccc(C(=O)N*)cc1 |$R1;;;;;;;;R2$|"


@pytest.mark.parametrize(
    ("scaffold", "values", "expected"),
    [
        (TWO, {"R¹": "OMe", "R_2": "H"}, "COc1ccc(C(N)=O)cc1"),
        (TWO, {"R1": "*c1ccccn1", "R2": "CC"}, "CCNC(=O)c1ccc(-c2ccccn2)cc1"),
        (TWO, {"R1": "CN", "R2": "4-ClC6H4"}, "N#Cc1ccc(C(=O)Nc2ccc(Cl)cc2)cc1"),
        (TWO, {"R1": "Methoxy", "R2": "3,4-dichlorophenyl"}, "COc1ccc(C(=O)Nc2ccc(Cl)c(Cl)c2)cc1"),
        (TWO, {"R1": "thiophen-2-yl", "R2": "4-F-Bn"}, "s1cccc1-c1ccc(C(=O)NCc2ccc(F)cc2)cc1"),
        (TWO, {"R1": "OR3", "R2": "(CH2)nCH3", "R3": "Ac", "n": 2}, "CC(=O)Oc1ccc(C(=O)NCCC)cc1"),
        ("*c1ccc(*)nc1 |$R1;;;$R2;;|", {"R1": "F", "R2": "Cl"}, "Fc1ccc(Cl)nc1"),
        ("[*:1]C(=O)[R2]", {"R1": "Ph", "R2": "OH"}, "OC(=O)c1ccccc1"),
        ("*[C@](*)(O)C |$R1;;R2$|", {"R1": "Ph", "R2": "H"}, "c1ccccc1[C@]([H])(O)C"),
        ("*/C=C(/*)C |$R1;;;R2$|", {"R1": "Ph", "R2": "Cl"}, "c1ccccc1/C=C(/Cl)C"),
        ("*/C=C(/*)C |$R1;;;R2$|", {"R1": "Ph", "R2": "H"}, "c1ccccc1/C=C(/[H])C"),
        ("*O |$R$|", {"R": "*[C@H](C)/C=C\\C"}, "O[C@H](C)/C=C\\C"),
        ("C*c1ccccc1 |$;X$|", {"X": "SO2"}, "CS(=O)(=O)c1ccccc1"),
        ("C*c1ccccc1 |$;X$|", {"X": "bond"}, "Cc1ccccc1"),
        ("C*c1ccccc1 |$;X$|", {"X": "[*:1]NC(=O)[*:2]"}, "CNC(=O)c1ccccc1"),
        ("C**  |$;X;R$|", {"X": "NH", "R": "Boc"}, "CNC(=O)OC(C)(C)C"),
        ("Cc1cc*cc1 |$;;;;X$|", {"X": "N"}, "Cc1ccncc1"),
        ("Cc1cc*cc1 |$;;;;X$|", {"X": "CF"}, "Cc1ccc(F)cc1"),
        ("c1c*c*1 |$;;X;;Y$|", {"X": "NH", "Y": "N"}, "c1c[nH]cn1"),
        ("c1ccc2c(c1)*c1ccccc1-2 |$;;;;;;X$|", {"X": "CMe2"}, "c1ccc2c(c1)C(C)(C)c1ccccc1-2"),
        ("c1ccc2c(c1)*c1ccccc1-2 |$;;;;;;X$|", {"X": "C=O"}, "c1ccc2c(c1)C(=O)c1ccccc1-2"),
        ("CC(=*)N |$;;X$|", {"X": "S"}, "CC(=S)N"),
        ("CC(=*)N |$;;X$|", {"X": "H2"}, "CCN"),
        ("*c1ccccc1* |$R1;;;;;;;R2$|", {"R1+R2": "OCH2O"}, "c1ccc2OCOc2c1"),
        ("CN(*)* |$;;R1;R2$|", {"R1+R2": "-(CH2)4-"}, "CN1CCCC1"),
        ("CC(*)(*)N |$;;R1;R2$|", {"R1+R2": "O"}, "CC(=O)N"),
        ("N[C]O |LN:1:1.4|", {"n": 3}, "NCCCO"),
        ("OC1CCNC1 |LN:2:1.3.1.3|", {"n": 2}, "OC1CCCNC1"),
        ("CCN[C@@H](C)OCC |LN:3:1.3|", {"n": 2}, "CCN[C@@H](C)[C@@H](C)OCC"),
        ("COCCN |Sg:n:1,2,3:m:ht|", {"m": 3}, "COCCOCCOCCN"),
        ("OCN |Sg:n:1:n:ht|", {"n": 0}, "ON"),
        ("OCN |Sg:n:1:3:ht|", {}, "OCCCN"),
        (PHENYL, {"R": "4-Cl"}, "OCc1ccc(Cl)cc1"),
        (PHENYL, {"R": "H"}, "OCc1ccccc1"),
        (PHENYL, {"R": "m-NO2"}, "OCc1cccc([N+](=O)[O-])c1"),
        (PHENYL, {"R": "3,4-(OMe)2"}, "OCc1ccc(OC)c(OC)c1"),
        (PHENYL, {"R": "2,4-diCl"}, "OCc1ccc(Cl)cc1Cl"),
        (PHENYL, {"R": "3-CF3-4-F"}, "OCc1ccc(F)c(C(F)(F)F)c1"),
        (INDOLE, {"R": "5-Br"}, "Cc1c[nH]c2ccc(Br)cc12"),
        ("**.Cc1nc2ccccc2s1 |$;R$,m:0:6.7.8.9|", {"R": "6-F"}, "Cc1nc2ccc(F)cc2s1"),
        ("**.Cc1cn2ccccc2n1 |$;R$,m:0:6.7.8.9|", {"R": "6-F"}, "Cc1cn2cc(F)ccc2n1"),
        ("**.Oc1ccccn1 |$;R$,m:0:4.5.6.7|", {"R": "5-Me"}, "Oc1ccc(C)cn1"),
    ],
)
def test_values_are_filled_in(scaffold, values, expected):
    assert expand_markush(scaffold, values) == Chem.CanonSmiles(expected)
    assert docproc.markush_covers(scaffold, expected, values)


def test_a_position_can_be_given_by_atom():
    assert expand_markush("*Cl.Oc1ccccc1 |m:0:4.5.6|", positions={0: 6}) == "Oc1ccc(Cl)cc1"


@pytest.mark.parametrize(
    ("scaffold", "values", "reason"),
    [
        (TWO, {"R1": "Me"}, "no value is given for R2"),
        (TWO, {"R1": "Me", "R2": "H", "R3": "H"}, "no variable R3"),
        (TWO, {"R1": "Me", "R2": "alphabet"}, "not a known group"),
        (TWO, {"R1": "OR1", "R2": "H"}, "defined by itself"),
        ("C*c1ccccc1 |$;X$|", {"X": "NHCO"}, "either way round"),
        (PHENYL, {"R": "Cl"}, "position on the ring is not given"),
        (INDOLE, {"R": "2-Cl"}, "does not fit the numbering"),
        ("**.Nc1ccccc1O |$;R$,m:0:4.5.6.7|", {"R": "4-Cl"}, "where the ring's numbering starts"),
        ("N[C]O |LN:1:1.4|", {"n": 5}, "outside the range 1-4"),
        ("OCN |Sg:n:1:n:ht|", {"n": 10**9}, "whole number"),
        ("OCN |Sg:n:7:n:ht|", {"n": 1}, "refers to atom 7"),
        ("not a molecule", {}, "is not a SMILES"),
    ],
)
def test_what_is_unclear_is_refused(scaffold, values, reason):
    with pytest.raises(UsageError, match=reason):
        expand_markush(scaffold, values)


@pytest.mark.parametrize(
    ("scaffold", "options", "inside", "outside"),
    [
        (TWO, None, "Brc1ccc(C(=O)NC2CC2)cc1", "Brc1cccc(C(=O)NC2CC2)c1"),
        (TWO, {"R1": ["halogen"], "R2": ["C1-C3 alkyl", "H"]}, "Fc1ccc(C(=O)NCCC)cc1.Cl", "Fc1ccc(C(=O)NCCCC)cc1"),
        ("*C=O |$Ar$|", None, "O=Cc1ccc(F)cc1", "O=CC1CCCCC1"),
        (PHENYL, None, "OCc1cc(F)cc(Br)c1", "OC(C)c1ccccc1"),
        (PHENYL, {"R": ["Cl", "Me"]}, "OCc1ccccc1Cl", "OCc1ccccc1F"),
        (PHENYL, {"R": ["4-Cl"]}, "OCc1ccc(Cl)cc1", "OCc1ccccc1Cl"),
        ("N[C]O |LN:1:1.4|", None, "NCCCCO", "NCCCCCO"),
        ("OCN |Sg:n:1:n:ht|", {"n": ["2-3", 6]}, "OCCCCCCN", "OCCCCN"),
        ("Cc1cc*cc1 |$;;;;X$|", None, "Cc1ccncc1", "Cc1cccnc1"),
        ("*[C@H](N)C(=O)O |$R$|", None, "C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O"),
    ],
)
def test_covering(scaffold, options, inside, outside):
    assert docproc.markush_covers(scaffold, inside, options)
    assert not docproc.markush_covers(scaffold, outside, options)


GROUPS = ["H", "Me", "Et", "iPr", "OMe", "OH", "F", "Cl", "Br", "CN", "NO2", "Ph", "CF3", "NMe2", "Bn", "CO2Et"]
CROWDED = "*c1nc2c(*)c(*)c(*)c(*)c2c(*)c1* |$R1;;;;;R2;;R3;;R4;;R5;;;R6;;R7$|"


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(GROUPS), min_size=7, max_size=7))
def test_one_of_hundreds_of_millions_is_found_without_listing_them(chosen):
    names = [f"R{number}" for number in range(1, 8)]
    smiles = expand_markush(CROWDED, dict(zip(names, chosen, strict=True)))
    options = dict.fromkeys(names, GROUPS)
    assert docproc.markush_covers(CROWDED, smiles, options)
    assert not docproc.markush_covers(CROWDED, smiles, options | {"R7": [g for g in GROUPS if g != chosen[6]]})


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"R1": ["Me", "OEt"], "R2": ["Ph"]}, 18), ({"R1": ["alkyl"], "R2": ["Ph"]}, None), ({"R1": ["Me"]}, None)],
)
def test_options_limit_the_size(options, expected):
    assert most_atoms(read_scaffold(TWO), options) == expected


NAMED_GROUPS = {
    "2-methoxyethyl": "*CCOC",
    "2,2,2-trifluoroethyl": "*CC(F)(F)F",
    "2-(dimethylamino)ethyl": "*CCN(C)C",
    "cyclopropylmethyl": "*CC1CC1",
    "4-methylphenoxy": "*Oc1ccc(C)cc1",
    "4-Cl-phenoxy": "*Oc1ccc(Cl)cc1",
    "trifluoromethylthio": "*SC(F)(F)F",
    "dibenzylamino": "*N(Cc1ccccc1)Cc1ccccc1",
    "isopropoxy": "*OC(C)C",
    "ethoxycarbonyl": "*C(=O)OCC",
    "4-chlorobenzoyl": "*C(=O)c1ccc(Cl)cc1",
    "4-tert-butylphenyl": "*c1ccc(C(C)(C)C)cc1",
    "3,5-bis(trifluoromethyl)phenyl": "*c1cc(C(F)(F)F)cc(C(F)(F)F)c1",
    "5-nitro-2-furyl": "*c1ccc([N+](=O)[O-])o1",
    "5-Br-2-thienyl": "*c1ccc(Br)s1",
    "1-Methyl-1H-pyrazol-4-yl": "*c1cnn(C)c1",
    "piperidin-4-yl": "*C1CCNCC1",
    "N-methylpiperazine": "*N1CCN(C)CC1",
    "3,4-(OCH2O)C6H3": "*c1ccc2OCOc2c1",
}


@pytest.mark.parametrize(("name", "group"), NAMED_GROUPS.items())
def test_groups_named_in_words(name, group):
    assert expand_markush("*[SiH3] |$R$|", {"R": name}) == Chem.CanonSmiles(group.replace("*", "[SiH3]"))


@pytest.mark.parametrize(
    "name", ["chloropyridyl", "2-chloropyridyl", "pyridin-9-yl", "furan-1-yl", "2,3-trichlorobutyl"]
)
def test_names_that_leave_something_open_are_refused(name):
    with pytest.raises(UsageError, match="not a known group"):
        expand_markush("*[SiH3] |$R$|", {"R": name})


@needs_opsin
def test_rings_are_numbered_as_opsin_numbers_them():
    stems = [stems.split()[0] for stems in _RINGS if stems != "phen"]
    names = [f"{stem}-{place}-yl" for stem in stems for place in range(2, 9)]
    parsed, compared = parse_names(f"({name})silane" for name in names), 0
    for name in names:
        if answer := parsed.get(f"({name})silane"):
            with suppress(UsageError):
                both = expand_markush("*[SiH3] |$R$|", {"R": name}), answer.smiles
                assert len({Chem.MolToInchi(Chem.MolFromSmiles(each)) for each in both}) == 1, name
                compared += 1
    assert compared > 140
