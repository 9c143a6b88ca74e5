import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

from docproc.bench.graders import GRADERS, check, grade
from docproc.bench.problem import Answer
from docproc.bench.replies import answer_in, unless_declined

OPTIONS = ["a ketone", "an ester", "2.0 nM", "2.0 µM"]
ALANINE = "C[C@H](N)C(=O)O"
TABLE = [["Compound", "IC50 (nM)"], ["3a", "12"], ["3b", "450"]]

# The key, right answers, near misses.
CASES = [
    (
        {"kind": "choice", "value": "B"},
        ["B", "b", "(B)", "B)", "B.", "**B**", "Option B", "B. an ester", "b) An ester", "an ester", "Ester",
         "The correct option is B.", r"\boxed{B}", "$\\text{B}$", "B, because it has C=O", "B (an ester)",
         "I choose B", "It must be (b), I think", "B is correct", "B, a fruity compound"],
        ["A", "A or B", "B or C", "B/C", "A, B", "AB", "B. a ketone", "not B", "A ketone", "Both", "E",
         "A. a ketone\nB. an ester", "B. an ester C. 2.0 nM", "Option B is wrong"],
    ),
    ({"kind": "choice", "value": "A"}, ["A", "a ketone", "A because of the band"], ["A catalyst is needed", "I"]),
    ({"kind": "choice", "value": "D"}, ["2.0 μM", "D: 2.0 µM"], ["2.0 nM"]),
    ({"kind": "choice", "value": ["A", "C"]}, ["A, C", "C and A", "AC", "(a), (c)"], ["A", "A, B, C"]),
    (
        {"kind": "yes_no", "value": False},
        ["no", "No.", "**NO**", "False", "No, it is not.", "N", "No, and a test shows it"],
        ["yes", "Not sure", "I know", "None", "yes or no", "No/Yes", "No idea", "Nothing", "N/A"],
    ),
    (
        {"kind": "number", "value": "2.0 µM"},
        ["2.0 µM", "2 uM", "2μM", "2,0 µM", "2000 nM", "2,000 nM", "2 000 nM", "0.002 mM", "2e-6 M", "2 × 10⁻⁶ mol/L",
         "2.0 x 10^-6 mol L^-1", r"$2.0\,\mu\text{M}$", r"2.0 \times 10^{-6}\ \mathrm{M}", "2 micromolar",
         "IC50 = 2.0 µM", "IC₅₀ of 3a is about 2.01 µM at 25 °C.", "2.0 ± 0.1 µM", "2 µM (2000 nM)", "~2 µM",
         "2 µmol dm-3", "2 × 10<sup>−6</sup> M", "**2.0 µM**", "(2.0 ± 0.1) × 10^-6 M", "+2 µM", "2 µmol per litre",
         "2.0 µM ± 0.1 µM", "2 µM at pH = 7", "2 µM, n = 3"],
        ["2.0 nM", "2.0 mM", "2.0 µm", "-2.0 µM", "−2 µM", "2.0", "20 µM", "2.1 µM", "1 or 2 µM", "1-2 µM", "2-3 µM",
         ">2 µM", "less than 2 µM", "2 µM or 2 nM", "2 µg", "2 µM/s", "2e6 M", "not 2 µM",
         "3 µM ± 2 µM", "3 µM at pH = 2"],
    ),
    (
        {"kind": "number", "value": "-78 °C"},
        ["-78 °C", "−78°C", "–78 ℃", "195.15 K", "-78 degrees Celsius", "minus 78 C", r"-78^\circ\mathrm{C}",
         "- 78 °C", "-108.4 °F", "T = -78 deg C"],
        ["78 °C", "-78 K", "-78 °F", "-78"],
    ),
    (
        {"kind": "number", "value": "-57.3 kJ/mol"},
        ["-57.3 kJ mol⁻¹", "-57.3 kJ·mol-1", "ΔH = -57300 J/mol", "-13.7 kcal/mol", "-57.3 kilojoules per mole"],
        ["57.3 kJ/mol", "-57.3 kJ", "-57.3 kcal/mol", "-57.3 J/mol"],
    ),
    ({"kind": "number", "value": "8.314 J/(mol K)"},
        ["8.31 J/mol K", "8.314 J K^-1 mol^-1", "8.314 J/mol·K"], ["8.3 J"]),
    ({"kind": "number", "value": "85%"}, ["85 %", "85 percent", r"85\%", "an 85% yield"], ["0.85%", "58%", "85 g"]),
    ({"kind": "number", "value": "85%", "unit_optional": True}, ["85"], ["85 g", "84"]),
    ({"kind": "number", "value": 7}, ["7", "seven", "7.0", "7 in total", "7 rings", "3 + 4 = 7", "7 (3 + 4)"],
     ["7.05", "-7", "7 nM", "17", "7 or 8", "7a"]),
    ({"kind": "number", "value": "0.5"}, ["1/2", r"\frac{1}{2}", ".5", "50%", "5e-1"], ["5", "1/3"]),
    ({"kind": "number", "value": "40 MPa", "absolute_tolerance": 2}, ["42 MPa", "0.039 GPa"], ["42.5 MPa", "40 mPa"]),
    ({"kind": "number", "value": "120 cells"}, ["120 cells"], ["120 wells"]),
    ({"kind": "number", "value": ">100 µM"}, ["> 100 uM", "more than 0.1 mM"], ["100 µM", "<100 µM"]),
    (
        {"kind": "molecule", "value": ALANINE, "names": ["L-alanine"]},
        [ALANINE, "N[C@@H](C)C(O)=O", f"`{ALANINE}`", f"**{ALANINE}**", f"```smiles\n{ALANINE}\n```", f"{ALANINE}.",
         f"I think the SMILES is {ALANINE} (alanine).", f"SMILES: '{ALANINE}'", f"alanine ({ALANINE})", "L-Alanine",
         "C[C@H]([NH3+])C(=O)[O-]", "InChI=1S/C3H7NO2/c1-2(4)3(5)6/h2H,4H2,1H3,(H,5,6)/t2-/m0/s1"],
        ["C[C@@H](N)C(=O)O", "CC(N)C(=O)O", "NCCC(=O)O", "D-alanine", f"{ALANINE} or NCCC(=O)O", f"{ALANINE}.Cl",
         "C[C@H](N)C(=O)[O-]", "C[C@H](N)C(=O"],
    ),
    ({"kind": "molecule", "value": ALANINE, "stereo": False}, ["CC(N)C(=O)O"], ["NCCC(=O)O"]),
    ({"kind": "molecule", "value": "C/C=C/C"}, ["C\\C=C\\C"], ["C/C=C\\C", "CC=CC"]),
    ({"kind": "molecule", "value": "Cc1ccccc1[N+](=O)[O-]"}, ["CC1=CC=CC=C1N(=O)=O"], ["Cc1ccc(cc1)N(=O)=O"]),
    ({"kind": "molecule", "value": "CC(=O)[O-].[Na+]"}, ["CC(=O)O[Na]"], ["CC(=O)O"]),
    ({"kind": "molecule", "value": "CN.Cl"}, ["C[NH3+].[Cl-]"], ["CN"]),
    (
        {"kind": "reaction", "value": "CC(=O)O.CCO>OS(=O)(=O)O>CCOC(C)=O"},
        ["OCC.OC(C)=O>>O=C(C)OCC", "CCO + CC(=O)O -> CCOC(C)=O", "CCO.CC(=O)O>[H+]>CCOC(C)=O",
         "It is `CCO.CC(=O)O.OS(=O)(=O)O>>CCOC(C)=O`.", "[CH3:1]CO.CC(=O)O>>[CH3:1]COC(C)=O"],
        ["CCOC(C)=O>>CCO.CC(=O)O", "CCO>>CCOC(C)=O", "CCO.CC(=O)O>>COC(=O)CC", "CCOC(C)=O"],
    ),
    (
        {"kind": "formula", "value": "C2H6O"},
        ["C2H5OH", "CH3CH2OH", "C₂H₆O", r"$\mathrm{C_2H_{6}O}$", r"\ce{C2H6O}", "C<sub>2</sub>H<sub>6</sub>O",
         "The formula is C2H6O (ethanol).", "C2 H6 O", "CH3-CH2-OH(l)"],
        ["C2H4O", "C4H12O2", "C2H6O+", "C2H6O or C2H4O", "2C2H6O"],
    ),
    ({"kind": "formula", "value": "CO"}, ["OC"], ["Co", "CO2"]),
    ({"kind": "formula", "value": "SO4^2-"},
        ["SO₄²⁻", "SO4 2-", "SO42-", "SO4-2", "SO_4^{2-}", "SO4(2-)"], ["SO4", "SO4-", "SO4^2+"]),
    ({"kind": "formula", "value": "CuSO4·5H2O"},
        ["CuSO4.5H2O", "CuSO₄ • 5 H₂O", "CuSO4(H2O)5"], ["CuSO4", "CuSO4·3H2O"]),
    ({"kind": "formula", "value": "LiNi0.5Mn1.5O4"}, ["LiMn1.5Ni0.5O4"], ["LiNi1.5Mn0.5O4"]),
    (
        {"kind": "equation", "value": "2 H2 + O2 -> 2 H2O"},
        ["2H2+O2=2H2O", "O₂ + 2H₂ → 2H₂O", "H2(g) + 1/2 O2(g) --> H2O(l)", "H2 + ½O2 ⇌ H2O", "H2 + 0.5 O2 => H2O",
         r"$\ce{2H2 + O2 -> 2H2O}$", r"2H_2 + O_2 \rightarrow 2H_2O", "The equation is 2H2 + O2 → 2H2O."],
        ["H2 + O2 -> H2O", "2H2O -> 2H2 + O2", "H2 + O2 -> H2O2", "2H2 + O2"],
    ),
    (
        {"kind": "equation", "value": "MnO4- + 8H+ + 5e- -> Mn2+ + 4H2O"},
        ["MnO₄⁻ + 8H⁺ + 5e⁻ → Mn²⁺ + 4H₂O", "8 H+(aq) + MnO4^-(aq) + 5 e- = 4 H2O + Mn^{2+}"],
        ["MnO4- + 8H+ + 5e- -> Mn3+ + 4H2O", "MnO4- + 8H+ -> Mn2+ + 4H2O"],
    ),
    ({"kind": "text", "value": "(+)-carvone"}, ["(+)-Carvone.", "**(+) carvone**"], ["(-)-carvone", "carvone"]),
    ({"kind": "text", "value": "3a"}, ["Compound 3a", "**3a**", "3A"], ["3b", "13a", "3a or 3b", "3a'"]),
    (
        {"kind": "set", "value": ["1,2-dichloroethane", "ethyl acetate", "THF"]},
        ["THF; ethyl acetate; 1,2-dichloroethane", "THF, 1,2-Dichloroethane, and ethyl acetate.",
         "- THF\n- ethyl acetate\n- 1,2-dichloroethane", '["THF", "ethyl acetate", "1,2-dichloroethane"]',
         "{THF, ethyl acetate, 1,2-dichloroethane}"],
        ["THF; ethyl acetate", "THF; ethyl acetate; 1,1-dichloroethane", "THF; DMF; ethyl acetate; 1,2-dichloroethane"],
    ),
    ({"kind": "set", "of": "number", "value": [2, 5]}, ["5,2", "2 and 5", "2 5"], ["2", "2, -5", "2, 5, 6"]),
    ({"kind": "set", "of": "molecule", "value": ["CCO", "CC=O"]}, ["O=CC, OCC"], ["COC; CC=O"]),
    (
        {"kind": "table", "value": TABLE},
        ["| Compound | IC₅₀ (nM) |\n|---|--:|\n| **3b** | 450 |\n| 3a | 12.0 |",
         "```csv\nIC50 (nM),Compound\n12,3a\n450,3b\n```",
         "3a\t12\n3b\t450", "Compound;IC50 (µM)\n3a;0,012\n3b;0,45", "Name | Potency\n3a | 12 nM\n3b | 0.45 µM",
         '[{"Compound": "3a", "IC50": 12}, {"Compound": "3b", "IC50": 450}]',
         "<table><tr><td>3a</td><td>12</td></tr><tr><td>3b</td><td>450</td></tr></table>"],
        ["Compound,IC50 (µM)\n3a,12\n3b,450", "3a,450\n3b,12", "3a,12", "3a,12\n3b,450\n3c,9", "3a,-12\n3b,450"],
    ),
    (
        {"kind": "records", "value": "Compound,SMILES,Potency\n,,hERG (IC50)\n3a,CCO,2.0 nM\n3b,CCN,>5 µM",
         "index": ["Compound"], "fields": ["SMILES", ["Potency", "hERG (IC50)"]]},
        ["```csv\nCompound,Name,Potency,SMILES\nnan,,IC50 (hERG),\n3b,x,> 5000 nM,NCC\n3A,y,2 nM,OCC\n9,z,1 nM,C\n```",
         "| No. | SMILES | hERG IC₅₀ |\n|---|---|---|\n| **3a** | CCO | 0.002 uM |\n| 3b | CCN | >5 μM |"],
        [f"Compound,SMILES,hERG (IC50)\n{row}\n3b,CCN,>5 µM" for row in
         ("3a,CCO,2.0 µM", "3a,CCO,-2.0 nM", "3a,COC,2.0 nM", "3a,CCO,2.0", "3,CCO,2.0 nM", "3a,CCO,<2 nM", "3a,CCO,")],
    ),
    (
        {"kind": "records", "value": "Salt,T,Share\nKCl,20 °C,5 wt.%\nKCl,40 °C,", "index": ["Salt"],
         "fields": ["T", "Share"]},
        ["Salt,T,Share\nKCl,313.15 K,NaN\nKCl,20℃,5.0 wt%"],
        ["Salt,T,Share\nKCl,20 °C,5 wt.%", "Salt,T,Share\nKCl,20 °C,5 at.%\nKCl,40 °C,",
         "Salt,T,Share\nKCl,20 °C,5 wt.%\nKCl,40 °C,7 wt.%"],
    ),
    (
        {"kind": "tuples", "value": "(iron(III) oxide,rust),(1,2-dichloroethane,liver damage)"},
        ["(1,2-Dichloroethane, liver damage), (iron(III) oxide, rust).", "(iron(III) oxide, rust)\n"
         "(1,2-dichloroethane, liver-damage)", '[["iron(III) oxide", "rust"], ["1,2-dichloroethane", "liver damage"]]'],
        ["(iron(III) oxide, rust)", "(rust, iron(III) oxide), (1,2-dichloroethane, liver damage)", "(a, b), (c, d)",
         "(iron(II) oxide, rust), (1,2-dichloroethane, liver damage)"],
    ),
    (
        {"kind": "estimate", "value": "1200 MPa", "absolute_tolerance": 500},
        ["1200", "1.2 GPa", "about 1,200 MPa", "<1200>", "From the 3 examples, <1200.0>"],
        ["1201 MPa", "1200 GPa", "-1200", "1200 or 1300", ">1200 MPa", "1200 K", "1e999", "1200 steels"],
    ),
    (
        {"kind": "similar_molecule", "value": ALANINE},
        ["N[C@@H](C)C(O)=O", f"`{ALANINE}`", f"The SMILES is {ALANINE}."],
        ["C[C@@H](N)C(=O)O", "CC(N)C(=O)O", "NCCC(=O)O", f"{ALANINE} or NCC(=O)O"],
    ),
    ({"kind": "alignment", "value": "MKTAYIAKQR"}, ["It is MKTAYIAKQR.", "MKTAY\nIAKQR"], ["MKTAY", "MKTAYLAKQR"]),
    (
        {"kind": "bleu_rouge", "value": "The enzyme cleaves starch into maltose."},
        [],
        ["The enzyme cleaves maltose into starch.", "The enzyme"],
    ),
]  # fmt: skip


def score(key, reply):
    answer = Answer(**key)
    found = answer_in(reply, "a", ["a"], GRADERS[answer.kind].reads != "line")
    return grade(answer, unless_declined(found, OPTIONS), OPTIONS)


@pytest.mark.parametrize(("key", "right", "near"), CASES, ids=lambda value: str(value)[:50] if "kind" in value else "")
def test_spellings_score_one_and_near_misses_do_not(key, right, near):
    check(Answer(**key), OPTIONS)
    assert [text for text in right if score(key, text) != 1] == []
    assert [text for text in right if score(key, f"Of 3 steps, 2 matter.\n\n**Answer a:** {text}\n\nDone.") != 1] == []
    assert [text for text in near if score(key, text) == 1] == []
    assert [text for text in ("", " \n", "Answer a:", "I cannot see the figure.") if score(key, text)] == []


def test_every_grader_has_cases():
    assert {key["kind"] for key, _, _ in CASES} == set(GRADERS)


def test_sets_and_tables_earn_partial_credit():
    assert score({"kind": "set", "value": ["a", "b", "c"]}, "a; b; d") == 0.5
    assert score({"kind": "table", "value": TABLE}, "3a,12\n3b,45") == 0.75


@pytest.mark.parametrize("rule", ["|---|---|", "|-|-|", "|:-:|:-:|", "| :- | -: |"])
def test_a_markdown_rule_is_no_row(rule):
    assert score({"kind": "table", "value": TABLE}, f"| Compound | IC50 (nM) |\n{rule}\n| 3a | 12 |\n| 3b | 450 |") == 1


def test_a_cell_has_its_headings_unit_however_it_is_typeset():
    key = {"kind": "table", "value": TABLE}
    assert score(key, "Compound,IC50 (µM)\n3a,**12**\n3b,$450$") == 0.5
    assert score(key, "Compound,IC50 (µM)\n3a,**0.012**\n3b,$4.5 \\times 10^{-1}$") == 1
    assert score({"kind": "table", "value": [["Run", "k (s⁻¹)"], ["A", "5"]]}, "Run,k (s⁻¹)\nA,5 s⁻¹") == 1


def test_an_empty_row_breaks_no_table():
    key = {"kind": "records", "value": "Name,IC50\n,A\n3a,12", "index": ["Name"], "fields": [["IC50", "A"]]}
    assert score(key, "<tr><th>Name</th><th>A</th></tr><tr></tr><tr><td>3a</td><td>12</td></tr>") == 1


@pytest.mark.parametrize(
    ("right", "reply"),
    [
        ("B", "Answer A is wrong, as it has no C-O band.\n\nAnswer: B"),
        ("B", "Answer a: B\n\nAnswer A is a ketone."),
        ("B", "So answer a) is out.\nAnswer: b)"),
        ("B", "Answer: B\n\nThis answer is in line with the spectrum."),
        ("B", "Answer a is B"),
        ("A", "Answer A is correct."),
    ],
)
def test_talk_about_an_answer_is_not_taken_for_it(right, reply):
    assert score({"kind": "choice", "value": right}, reply) == 1


def test_closeness_earns_partial_credit():
    assert score({"kind": "tuples", "value": "(a),(b),(c)"}, "(a), (d)") == 0.4
    assert score({"kind": "estimate", "value": "2 eV", "tolerance": 0.5}, "2250 meV") == 0.75
    assert score({"kind": "alignment", "value": "MKTAYIAKQR"}, "MKTAYLAKQR") == (9 * 2 - 1) / 20
    assert 0.2 < score({"kind": "similar_molecule", "value": "CCCCCCO"}, "CCCCCCN") < 0.9
    # Words: 4 of 5. Pairs: 3 of 4, triples: 2 of 3, and fours: 1 of 2.
    bleus = [(4 / 5 * 3 / 4) ** (1 / 2), (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** (1 / 4)]
    found = score({"kind": "bleu_rouge", "value": "red ice melts in sun"}, "red ice melts in air")
    assert found == pytest.approx((sum(bleus) + 4 / 5 + 3 / 4 + 4 / 5) / 5)


def test_a_key_whose_unit_is_not_recorded_takes_any():
    key = {"kind": "number", "value": "0.84", "any_unit": True}
    assert [score(key, text) for text in ("0.84 m/s", "84%", "0.84", "84", "-0.84 m")] == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    "key",
    [
        {"kind": "molecule", "value": "C1CC"},
        {"kind": "number", "value": "many"},
        {"kind": "choice", "value": "F"},
        {"kind": "yes_no", "value": "maybe"},
        {"kind": "set", "value": "a, b"},
        {"kind": "set", "value": ["a"], "of": "colour"},
        {"kind": "table", "value": [["a", "b"], ["1"]]},
        {"kind": "text", "value": ""},
    ],
)
def test_unreadable_keys_are_refused(key):
    with pytest.raises(ValueError, match=r"\w"):
        check(Answer(**key), OPTIONS)


@given(st.text("0123456789 .,+-^*/()[]{}=>|\\\neECOHµM°%$`a", max_size=40))
def test_no_reply_breaks_a_grader(reply):
    assert all(0 <= score(key, reply) <= 1 for key, _, _ in CASES)


@given(st.integers(1, 10_000))
def test_any_atom_order_is_the_same_molecule(seed):
    smiles = "CC(=O)O[C@H]1C[C@@H](/C=C/c2ccncc2)CC[C@@H]1N"
    (shuffled,) = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 1, randomSeed=seed)
    assert score({"kind": "molecule", "value": smiles}, shuffled) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "Answer a: 1 g\nAnswer b, mass: 2 g\nAnswer b, name: three",
        "Answer a: 9 g\nNo, wait.\n- **Answer (a):** 1 g\n- **Answer (b, mass): 2 g**\n- Answer b (name): three",
        "(a) 1 g\nmass: 2 g\nname: three",
        "### Part a\nSo the answer is 1 g\n\nAnswer mass: 2 g\nFinal answer for part b, name:\n\nthree",
    ],
)
def test_each_question_gets_its_own_answer(reply):
    labels = ["a", "b, mass", "b, name"]
    assert [answer_in(reply, label, labels) for label in labels] == ["1 g", "2 g", "three"]


def test_an_echo_of_the_prompt_or_unfinished_working_is_no_answer():
    assert score({"kind": "number", "value": 1}, "Part a (1 mark). [figure-1]") == 0
    assert answer_in("It shows one compound.\n\nIts rings are", "a", ["a"], cut_off=True) == ""
    assert answer_in("B. an est", "a", ["a"], cut_off=True) == "B. an est"


def test_one_answer_does_not_serve_several_questions():
    assert answer_in("Answer a: 5", "b", ["a", "b"]) == ""
    assert answer_in("Answer 11: 5", "1", ["1", "11"]) == ""
