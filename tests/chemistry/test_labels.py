"""The grammar of labels, and the abbreviations."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

from docproc.chemistry.labels.abbreviations import USER_FILE_VARIABLE, abbreviations
from docproc.chemistry.labels.bonding import Attachment
from docproc.chemistry.labels.formula import parse_label
from docproc.errors import InputError
from tests.chemistry.drawings import canonical

GROUPS = {
    "*OC": "OMe MeO OCH3 H3CO CH3O",
    "*C(F)(F)F": "CF3 F3C",
    "*C(=O)OCC": "CO2Et EtO2C COOEt EtOOC C(O)OEt COOC2H5",
    "*S(N)(=O)=O": "SO2NH2 H2NO2S H2NSO2",
    "*OCC": "OCH2CH3 CH3CH2O OEt",
    "*OCc1ccccc1": "OBn PhCH2O OCH2C6H5",
    "*c1ccc(OC)cc1": "p-MeOC6H4 4-MeOC6H4 C6H4-4-OMe C6H4OMe-p 4-OMe-Ph PMP",
    "*c1cc(C(F)(F)F)cc(C(F)(F)F)c1": "3,5-(CF3)2C6H3",
    "*c1c(C)cc(C)cc1C": "2,4,6-Me3C6H2 Mes",
    "*c1ccc(F)c(Cl)c1": "3-Cl-4-FC6H3",
    "*CCCCC": "n-C5H11 C5H11 (CH2)4CH3 CH3(CH2)4",
    "*C=O": "CHO OHC",
    "*C#N": "CN NC",
    "*N=C=S": "NCS",
    "*NC(=O)OC(C)(C)C": "NHBoc BocHN BocNH NHCO2t-Bu",
    "*P(=O)(OCC)OCC": "P(O)(OEt)2 (EtO)2(O)P PO3Et2",
    "*OP(=O)(O)O": "OPO3H2",
    "*[N+](=O)[O-]": "NO2 O2N",
    "*[NH3+]": "NH3+ +H3N H3N+",
    "*C(=O)[O-]": "CO2- COO− -O2C",
    "*[13CH3]": "¹³CH3",
    "*C([2H])([2H])[2H]": "CD3 D3C",
    "*c1ccc([N+](=O)[O-])cc1[N+](=O)[O-]": "2,4-(NO2)2C6H3 2,4-diNO2C6H3 2,4-NO2-Ph",
    "*c1cc(OC)c(OC)c(OC)c1": "3,4,5-(OMe)3C6H2 3,4,5-triOCH3C6H2 3,4,5-OCH3Ph",
    "*c1c(I)cc(I)cc1I": "2,4,6-I3C6H2",
    "*NC(=N)N": "NHC(=NH)NH2 NHC(NH)NH2 H2NC(=NH)NH",
    "*CC=C(C)C": "CH2CH=CMe2 Me2C=CHCH2",
    "*CC#C": "CH2C≡CH HC≡CCH2 HCCCH2",
    "*C=C=C": "CH=C=CH2 CH2=C=CH",
    "*CC#N": "CH2CN NCCH2 NCH2C",
    "*C(=O)OC": "MeOCO",
    "*C(=S)Nc1ccccc1": "PhNHCS",
    "*S(=O)(=O)N=[N+]=[N-]": "SO2N3",
}


def plain(fragment):
    mol = Chem.MolFromSmiles(fragment.smiles)
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    return Chem.MolToSmiles(mol)


@pytest.mark.parametrize(
    ("text", "smiles"), [(text, smiles) for smiles, texts in GROUPS.items() for text in texts.split()]
)
def test_substituents(text, smiles):
    assert plain(parse_label(text)) == canonical(smiles)


LINKS = {"O": "O", "S": "S", "NH": "N", "CH2": "C", "CO": "C(=O)", "SO2": "S(=O)(=O)", "CH=CH": "C=C"}
ENDS = {"Me": "C", "CH3": "C", "Ph": "c1ccccc1", "CF3": "C(F)(F)F"}
UNREAL = Chem.MolFromSmarts("[$([O,SX2][O,SX2]),$(N[SX2]),$(S(=O)(=O)[S,$(C=O)]),$(O=CC=O),$([N,O,S]C=C)]")


def chains():
    """The links of each from its attachment outwards, with its last group and its SMILES."""
    some = [("CH2", "O", "CO"), ("CH2", "CO", "O"), ("CH2", "O", "SO2"), ("NH", "CO", "O"), ("SO2", "NH", "CO")]
    for links, end in product([*product(LINKS), *product(LINKS, repeat=2), *some], ENDS):
        smiles = canonical("*" + "".join(map(LINKS.get, links)) + ENDS[end])
        if not Chem.MolFromSmiles(smiles).HasSubstructMatch(UNREAL):
            yield links, end, smiles


def test_a_chain_is_the_same_written_outwards_inwards_or_mirrored():
    for links, end, smiles in chains():
        outwards, inwards = "".join(links) + end, end + "".join(reversed(links))
        mirrored = "".join(reversed(re.findall(r"Me|Ph|[A-Z]\d?|=", outwards)))
        assert plain(parse_label(outwards)) == smiles, outwards
        assert plain(parse_label(inwards)) == smiles, inwards
        assert plain(parse_label(mirrored, [Attachment(-1)])) == smiles, mirrored


@pytest.mark.parametrize("text", ["4-ClOPh", "COOHCH2", "CH2=CH3", "(S)-CH(Me)Ph", "(Z)-CH=CHPh"])
def test_what_no_author_means_is_not_read(text):
    assert parse_label(text) is None


def test_the_bonds_decide_the_reading():
    assert plain(parse_label("CH2CO", [Attachment(0), Attachment(-1)])) == canonical("*CC(*)=O")
    assert plain(parse_label("NHCO", [Attachment(0), Attachment(-1)])) == canonical("*NC(*)=O")
    assert plain(parse_label("MeNHCO", [Attachment(-1)])) == canonical("*C(=O)NC")
    assert plain(parse_label("HOCH2CO", [Attachment(-1)])) == canonical("*C(=O)CO")
    assert plain(parse_label("NOH", [Attachment(0, order=2)])) == canonical("*=NO")
    assert plain(parse_label("NCO", [Attachment(-1)])) == canonical("*OC#N")
    assert plain(parse_label("N2", [Attachment(0, order=2)])) == canonical("*=[N+]=[N-]")
    assert plain(parse_label("MeSO2", [Attachment(-1)])) == canonical("*S(C)(=O)=O")
    assert plain(parse_label("MeCO2", [Attachment(-1)])) == canonical("*OC(C)=O")
    assert plain(parse_label("MeCO", [Attachment(-1)])) == canonical("*C(C)=O")
    assert parse_label("OMe", [Attachment(0, order=2)]) is None


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("R¹", ("R1",)),
        ("OR2", ("R2",)),
        ("NR2", ("R", "R")),
        ("NR¹R²", ("R1", "R2")),
        ("Ar", ("Ar",)),
        ("SCoA", ("CoA",)),
    ],
)
def test_generic_names(text, names):
    assert parse_label(text).names == names


@pytest.mark.parametrize("text", ["", "Foo", "OH3", "12", "C6H4", "4-MeC6H3", "(", "N" * 500])
def test_what_is_no_substituent(text):
    assert parse_label(text) is None


def test_every_abbreviation_is_read_as_listed():
    assert len(set(abbreviations().values())) >= 250
    for name, smiles in abbreviations().items():
        assert plain(parse_label(name)) == canonical("*" + smiles), name


@given(st.lists(st.sampled_from([*"CHNOSPFR()234+-=", "Me", "Ph", "Cl", "C6H4", "4-"]), max_size=9), st.integers(1, 3))
def test_any_text_gives_a_valid_fragment_or_none(pieces, order):
    fragment = parse_label("".join(pieces), [Attachment(0, order)])
    assert fragment is None or (
        fragment.smiles.count("[*:1]") == 1 and Chem.MolFromSmiles(fragment.smiles, sanitize=False)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_users_add_abbreviations(tmp_path, monkeypatch, encoding):
    (tmp_path / "mine.tsv").write_text("# Ours\r\nQux Quux\t*C1CC1F\r\n", encoding=encoding)
    monkeypatch.setenv(USER_FILE_VARIABLE, str(tmp_path / "mine.tsv"))
    assert plain(parse_label("OQux")) == canonical("*OC1CC1F")


def test_a_bad_abbreviation_names_its_line(tmp_path, monkeypatch):
    (tmp_path / "mine.tsv").write_text("Qux *C\nBad C1CC\n")
    monkeypatch.setenv(USER_FILE_VARIABLE, str(tmp_path / "mine.tsv"))
    with pytest.raises(InputError, match=r"mine\.tsv: line 2"):
        parse_label("Me")
