import random

import pytest
from rdkit import Chem
from rdkit.Chem import MACCSkeys

from docproc.find.pieces import is_local, lies_in, pieces_of

RINGS = ["c1ccc({})cc1", "c1ccn({})c1", "C1CC2CC1C({})C2", "c1cc(=O)n({})cc1", "c1ccc2c(c1)CC({})O2", "C1(CC1){}"]
LINKS = ["", "C", "O", "C(=O)N", "S(=O)(=O)", "/C=C/", "[C@H](O)", "[N+](C)(C)"]
ENDS = ["C", "[2H]", "Cl", "*", "[6*]", "[O-]", "c9ccccc9", "[13CH3]", "C#N", "N"]
PATTERNS = ["cC", "c-c", "[cH]", "[CH3]c", "[R2]", "[r5]O", "[x3]", "[D3]", "[!R]", "[0C]", "[C+0]c", "A-a", "[#0]"]


def molecules(count):
    chance = random.Random(0)
    for _ in range(count):
        inner = chance.choice(RINGS).replace("1", "3").replace("2", "4").format(chance.choice(ENDS))
        yield Chem.MolFromSmiles(chance.choice(RINGS).format(chance.choice(LINKS) + inner))


def is_ruled_in(pattern, mol):
    return is_local(pattern) and any(lies_in(pattern, piece) for piece in pieces_of(mol))


def test_a_piece_never_rules_in_a_molecule_that_lacks_the_pattern():
    keys = [smarts for smarts, _ in MACCSkeys.smartsPatts.values() if smarts != "?"]
    patterns = [pattern for pattern in map(Chem.MolFromSmarts, keys + PATTERNS) if is_local(pattern)]
    ruled_in = 0
    for mol in molecules(60):
        pieces = pieces_of(mol)
        for pattern in (each for each in patterns if any(lies_in(each, piece) for piece in pieces)):
            assert mol.HasSubstructMatch(pattern), (Chem.MolToSmiles(mol), Chem.MolToSmarts(pattern))
            ruled_in += 1
    assert ruled_in > 500


@pytest.mark.parametrize("smarts", ["c1ccccc1", "C=O", "cC", "cC(=O)N", "[CH3]", "c1ccccc1O"])
def test_small_patterns_are_ruled_in(smarts):
    assert is_ruled_in(Chem.MolFromSmarts(smarts), Chem.MolFromSmiles("COc1ccc(cc1)C(=O)NC1CC1"))


@pytest.mark.parametrize("smarts", ["[$(CO)]", "C[C@H](N)O", "C/C=C/C", "[C^2]", "[z1]"])
def test_a_pattern_that_looks_past_its_atoms_is_left_to_rdkit(smarts):
    assert not is_local(Chem.MolFromSmarts(smarts))
