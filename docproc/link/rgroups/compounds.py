"""Scaffolds and their definitions as Molecules. What is ambiguous stays generic, with a warning."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rdkit import rdBase

from docproc.chemistry.markush.expanding import expand
from docproc.chemistry.markush.groups import read_group
from docproc.chemistry.markush.scaffold import parts_of, read_scaffold
from docproc.chemistry.record import add_identifiers
from docproc.chemistry.results import add_results
from docproc.chemistry.sheet import Sheet
from docproc.chemistry.structure import Doubt
from docproc.document import Document, Molecule, Notice, Table
from docproc.document.base import SURE_CONFIDENCE
from docproc.document.markup import escape
from docproc.errors import UsageError
from docproc.link.labels import natural_order
from docproc.link.rgroups.abbreviations import abbreviations_of, spelled_out
from docproc.link.rgroups.drawings import Scaffold
from docproc.link.rgroups.gathering import Findings, gather
from docproc.link.rgroups.matching import BY_LETTER, NO_NAME, Match
from docproc.link.rgroups.numbers import members, split
from docproc.link.rgroups.parsing import UNNAMED, VARIABLE, Definition
from docproc.link.rgroups.values import is_readable, mended, without_face

MAX_LABELS_IN_WARNING = 12
BY_ORDER = Doubt("the values were taken to be in the order of the numbers", 0.8)
FACE = Doubt("the α or β of a group was not turned into a configuration", 0.7)
TWINS = Doubt("another number comes out as the same structure, so the list may say more than was read", 0.6)


@dataclass(eq=False)
class _Compound:
    scaffold: Scaffold
    label: str | None
    matches: list[Match] = field(default_factory=list)


def add_compounds(document: Document, sheets: Sequence[Sheet], tables: Sequence[Table]) -> None:
    with rdBase.BlockLogs():
        findings = gather(sheets, tables)
        if not findings.numbered and not findings.matches and not any(findings.general.values()):
            return
        known = abbreviations_of(document, findings.unnumbered)
        compounds, refusals = _compounds(findings)
        made: list[Molecule] = []
        for compound in compounds:
            try:
                made.append(_molecule(compound, compounds, findings, known))
            except UsageError as error:
                if _is_expected(compound, compounds):
                    refusals.append((compound.scaffold.sheet.page, compound.label or "a row", str(error)))
        for scaffold in findings.scaffolds:
            _describe(scaffold, [each for each in compounds if each.scaffold is scaffold], findings, known)
    structures = Counter((each.scaffold, each.smiles) for each in made if each.label)
    for molecule in sorted(made, key=lambda each: (each.page, natural_order(each.label or ""))):
        if structures[molecule.scaffold, molecule.smiles] > 1:
            _doubt(molecule, [TWINS])
        molecule.id = f"molecule-{len(document.molecules) + 1}"
        document.molecules.append(molecule)
    document.warnings += _warnings(refusals + _without_scaffold(findings, document.molecules))


def _without_scaffold(findings: Findings, molecules: list[Molecule]) -> list[tuple[int, str, str]]:
    """The numbers that have values for some scaffold's variables, but fit no drawing."""
    drawn = {name for each in findings.scaffolds for name in each.variables}
    matched = {each.definition for each in findings.matches if each.scaffolds}
    whole = {each.label for each in molecules if each.inchikey}
    return [
        (each.page, label, "no drawing was found that its groups belong to")
        for each in findings.numbered
        if each not in matched
        if any(name in drawn and len(values) == 1 and is_readable(values[0]) for name, values in each.values.items())
        for label in each.labels
        if label not in whole and (label[0].isdigit() or not is_readable(label))
    ]


def _compounds(findings: Findings) -> tuple[list[_Compound], list[tuple[int, str, str]]]:
    """One for each number of each scaffold; and the numbers that fit several scaffolds."""
    found: dict[tuple[Scaffold, object], _Compound] = {}
    refusals = []
    for match in findings.matches:
        if len(match.scaffolds) == 1:
            key = (match.scaffolds[0], match.label or match.definition)
            found.setdefault(key, _Compound(match.scaffolds[0], match.label)).matches.append(match)
        elif match.scaffolds and match.label:
            refusals.append((match.definition.page, match.label, "the definition fits several drawings"))
    for compound in found.values():
        compound.matches = [each for each in compound.matches if each.doubt != BY_LETTER] or compound.matches
    listed = {scaffold for scaffold, _ in found}
    for scaffold in (each for each in findings.scaffolds if each not in listed and findings.general.get(each)):
        if len(numbers := [each for number in scaffold.numbers for each in members(number)]) <= 1:
            found[scaffold, None] = _Compound(scaffold, numbers[0] if numbers else None)
        elif len(lists := [each for each in findings.general[scaffold] if _pairs_with(each, numbers, scaffold)]) == 1:
            paired = replace(lists[0], labels=numbers)
            found |= {(scaffold, n): _Compound(scaffold, n, [Match(paired, n, [scaffold])]) for n in numbers}
    return list(found.values()), refusals


def _pairs_with(definition: Definition, numbers: list[str], scaffold: Scaffold) -> bool:
    counts = {len(values) for name, values in definition.values.items() if name in scaffold.variables}
    return counts - {1} == {len(numbers)}


def _is_expected(compound: _Compound, compounds: list[_Compound]) -> bool:
    """Whether the paper means one structure by it, so that a failure is worth a warning."""
    heads = compound.label in {split(each.label)[0] for each in compounds if each.label and each is not compound}
    stated = [each for each in compound.matches if each.doubt not in (BY_LETTER, NO_NAME)]
    return bool(stated) and not heads


def _values_of(match: Match, scaffold: Scaffold) -> dict[str, list[str]]:
    """ "3a–c: R = H, Me, Et" gives each number its own."""
    labels, result = match.definition.labels, {}
    for name, values in match.definition.values.items():
        paired = len(values) == len(labels) > 1 and match.label in labels
        result[name or scaffold.variables[0]] = [values[labels.index(match.label or "")]] if paired else values
    return result


def _stated(
    compound: _Compound, compounds: list[_Compound], findings: Findings
) -> tuple[dict[str, list[str]], list[Definition]]:
    """Each variable's values: the compound's own, else those of its series, else those of the whole scheme."""
    scaffold, stem = compound.scaffold, split(compound.label or "")[0]
    series = [m for each in compounds if each.scaffold is scaffold and each.label == stem for m in each.matches]
    levels = [[(each.definition, _values_of(each, scaffold)) for each in own] for own in (compound.matches, series)]
    levels.append([(each, each.values) for each in findings.general.get(scaffold, [])])
    values: dict[str, list[str]] = {}
    sources = []
    for level in levels:
        settled = set(values)
        for definition, stated in level:
            for name in (name for name in stated if name not in settled):
                values[name] = list(dict.fromkeys(values.get(name, []) + [mended(each) for each in stated[name]]))
                sources.append(definition)
    return values, list(dict.fromkeys(sources))


def _expanded(scaffold: Scaffold, stated: dict[str, list[str]], known: Mapping[str, str]) -> tuple[Any, dict[str, str]]:
    for name in (name for name in scaffold.variables if len(stated.get(name, ())) > 1):
        raise UsageError(f"{name} is given as {' and as '.join(stated[name])}")
    for name in (name for name in scaffold.variables if stated.get(name) in (["?"], [""])):
        raise UsageError(f"the group drawn for {name}, or where it is attached, could not be read")
    values = _with_joint({name: listed[0] for name, listed in stated.items() if len(listed) == 1}, scaffold)
    bare = {name: without_face(value) for name, value in values.items()}
    mol, used = expand(read_scaffold(scaffold.cxsmiles), spelled_out(bare, scaffold.variables, known))
    return mol, {name: values[name] for name in values if name in used}


def _with_joint(values: dict[str, str], scaffold: Scaffold) -> dict[str, str]:
    """ "R1, R2 = OCH2O" gives the two together, and one cell "H" across both gives each."""
    for key in [key for key in values if "+" in key and read_group(values[key], [1], False)]:
        if not read_group(values[key], [1, 1], False):
            values |= dict.fromkeys(key.split("+"), values.pop(key))
    for value in dict.fromkeys(values.values()):
        pair = [name for name in values if values[name] == value and name[0] == "R" and name in scaffold.variables]
        if len(pair) == 2 and not read_group(value, [1], False) and _is_for_two(value):
            values = {name: each for name, each in values.items() if name not in pair} | {"+".join(pair): value}
    return values


def _is_for_two(value: str) -> bool:
    return any(read_group(value.lstrip("="), orders, False) is not None for orders in ([1, 1], [2]))


def _molecule(
    compound: _Compound, compounds: list[_Compound], findings: Findings, known: Mapping[str, str]
) -> Molecule:
    scaffold = compound.scaffold.molecule
    stated, sources = _stated(compound, compounds, findings)
    mol, definition = _expanded(compound.scaffold, stated, known)
    if any(not atom.GetAtomicNum() for atom in mol.GetAtoms()) and not compound.matches:
        raise UsageError("it is only part of a molecule")
    first = compound.matches[0].definition if compound.matches else None
    molecule = Molecule(
        page=first.page if first else scaffold.page,
        bbox=(first and first.box) or scaffold.bbox,
        origin="enumerated",
        label=compound.label,
        scaffold=scaffold.id,
        definition=definition,
        name=next((each.definition.name for each in compound.matches if each.label in each.definition.labels), None),
    )
    molecule.confidence, molecule.doubts = compound.scaffold.doubts_left(mol)
    add_identifiers(molecule, mol)
    molecule.molblock = None  # It would not have a drawing's coordinates.
    own = [each.definition for each in compound.matches if each.label in each.definition.labels[-1:] and not each.doubt]
    add_results(molecule, " ".join(each.text for each in own))
    molecule.caption = "\n".join(escape(each.text.strip()) for each in own if "%" in each.text) or None
    _doubt(
        molecule,
        [
            BY_ORDER
            for each in compound.matches
            if _pairs_with(each.definition, each.definition.labels, compound.scaffold)
        ],
    )
    _doubt(molecule, [FACE] * any(without_face(value) != value for value in definition.values()))
    used = [each for each in sources if UNNAMED in each.values or not set(definition).isdisjoint(each.values)]
    _doubt(molecule, [doubt for each in used or sources for doubt in each.doubts])
    _doubt(molecule, [each.doubt for each in compound.matches if each.doubt] + _unused(compound, definition, findings))
    return molecule


def _unused(compound: _Compound, definition: dict[str, str], findings: Findings) -> list[Doubt]:
    """A variable that no drawing of the page has may be one that was misread in the scaffold."""
    drawn = {name for each in findings.scaffolds if each.sheet is compound.scaffold.sheet for name in each.variables}
    taken = drawn | {part for name in definition for part in parts_of(name)}
    names = [name for each in compound.matches for name in each.definition.values if name not in taken]
    return [Doubt(f"{name} is defined for it, but is not in the scaffold", 0.8) for name in names if name[:1] == "R"]


def _doubt(molecule: Molecule, doubts: list[Doubt]) -> None:
    molecule.confidence = min([molecule.confidence, *(doubt.confidence for doubt in doubts)])
    reasons = [doubt.reason for doubt in doubts if doubt.reason and doubt.confidence < SURE_CONFIDENCE]
    molecule.doubts = list(dict.fromkeys(molecule.doubts + reasons))


def _describe(scaffold: Scaffold, compounds: list[_Compound], findings: Findings, known: Mapping[str, str]) -> None:
    """Gives its Molecule the options, and the numbers of its list in place of any that were only near it."""
    molecule = scaffold.molecule
    stated = [_values_of(match, scaffold) for each in compounds for match in each.matches]
    stated += [each.values for each in findings.general.get(scaffold, [])]
    options: dict[str, list[str]] = {}
    for name, values in (pair for each in stated for pair in each.items()):
        readable = [value for each in values if is_readable(value := known.get(each, mended(each)))]
        options[name] = list(dict.fromkeys(options.get(name, []) + readable))
    nested = " ".join(value for name in scaffold.variables for value in options.get(name, []))
    wanted = {*scaffold.variables, *VARIABLE.findall(nested)}
    molecule.options = {name: values for name, values in options.items() if values and parts_of(name)[0] in wanted}
    labels = scaffold.numbers or [each.label for each in compounds if each.label]
    if labels and compounds:
        molecule.label, molecule.labels = labels[0], labels if len(labels) > 1 else []
        if len(labels) > 1:
            molecule.yield_ = molecule.ee = molecule.er = None


def _warnings(refusals: list[tuple[int, str, str]]) -> list[Notice]:
    grouped: dict[tuple[int, str], list[str]] = {}
    for page, label, reason in dict.fromkeys(refusals):
        grouped.setdefault((page, reason), []).append(label)
    return [
        Notice(
            code="stays-generic",
            message=f"no structure for {', '.join(labels[:MAX_LABELS_IN_WARNING])}"
            f"{' and others' * (len(labels) > MAX_LABELS_IN_WARNING)}: {reason}",
            page=page,
        )
        for (page, reason), labels in grouped.items()
    ]
