"""The chain from a Sketch to its structures."""

import math
from statistics import median

import numpy as np

from docproc.chemistry.assemble import assemble
from docproc.chemistry.brackets import read_brackets
from docproc.chemistry.captions import attach_captions, text_lines
from docproc.chemistry.checks import check_structures
from docproc.chemistry.groups import make_attachment_point, mark_drawn_groups
from docproc.chemistry.ink import Ink, read_ink
from docproc.chemistry.ions import with_counter_ions
from docproc.chemistry.islands import Island, find_islands
from docproc.chemistry.labelling import drop_contacts, has_atom_numbers, place_labels, read_labels
from docproc.chemistry.labels.words import Tag, read_tags
from docproc.chemistry.likeness import molecules_among
from docproc.chemistry.lines import bond_lines
from docproc.chemistry.plane import nearest_indices
from docproc.chemistry.rings import Neighbours, delocalise, ring_entered, small_rings
from docproc.chemistry.signs import Sign, give_charges, take_raised_dashes, take_signs
from docproc.chemistry.skeleton import build_skeleton
from docproc.chemistry.structure import Atom, Bond, Doubt, Scheme, Structure, bonds_by_atom
from docproc.geometry import bounds, connected_groups
from docproc.sketch import Glyph, Sketch

MAX_LABEL_REACH_EM = 5
LABEL_ASPECT = 3
"""How much farther than that a long label may reach along its line."""
MAX_BOND_PENS = 120


def read_scheme(sketch: Sketch) -> Scheme:
    ink = read_ink(sketch)
    if not ink.strokes:
        return Scheme()
    glyphs = _glyphs_near(sketch.glyphs, ink)
    signs, tags = take_signs(ink, read_tags(glyphs + take_raised_dashes(ink, glyphs)))
    structures = [each for island in find_islands(ink.strokes, tags) for each in _read_island(island, ink, tags, signs)]
    structures = molecules_among(structures)
    if not structures:
        return Scheme(arrows=ink.arrows)
    read_brackets(structures, ink, tags)
    structures = with_counter_ions(structures, tags, signs, ink.arrows)
    scheme = Scheme(structures, ink.arrows, text_lines(sketch.glyphs, structures))
    mark_drawn_groups(scheme)
    attach_captions(scheme, ink.strokes)
    for structure in structures:
        assemble(structure)
    scheme.structures = _in_reading_order([each for each in structures if each.mol is not None or each.glyphs])
    check_structures(scheme, ink, tags, sketch.images)
    return scheme


def _in_reading_order(structures: list[Structure]) -> list[Structure]:
    """Row by row. A row is what lies level with the middle of its topmost structure."""
    boxes = {structure: structure.box for structure in structures}
    rows: list[list[Structure]] = []
    for structure in sorted(structures, key=lambda each: boxes[each].centre[1]):
        if not rows or boxes[structure].y0 > boxes[rows[-1][0]].centre[1]:
            rows.append([])
        rows[-1].append(structure)
    return [structure for row in rows for structure in sorted(row, key=lambda each: boxes[each].x0)]


def _glyphs_near(glyphs: list[Glyph], ink: Ink) -> list[Glyph]:
    """Leaves out the text that is far from any stroke of a bond's proportions, which is most of a page."""
    strokes = [stroke for stroke in ink.strokes if stroke.length < MAX_BOND_PENS * stroke.width]
    if not strokes or not glyphs:
        return []
    middles, starts = [stroke.middle for stroke in strokes], [glyph.start for glyph in glyphs]
    squeeze = np.array((1 / LABEL_ASPECT, 1))
    distances = nearest_indices(np.array(middles) * squeeze, np.array(starts) * squeeze, 1)[0][:, 0].tolist()
    return [
        glyph
        for glyph, far in zip(glyphs, distances, strict=True)
        if far < MAX_LABEL_REACH_EM * glyph.size * (LABEL_ASPECT if glyph.angle else 1)
    ]


def _read_island(island: Island, ink: Ink, tags: list[Tag], signs: list[Sign]) -> list[Structure]:
    length = island.bond_length
    skeleton = build_skeleton(bond_lines(island.strokes, length), island.tags, length)
    if not skeleton.bonds:
        return []
    near = _tags_near(skeleton.bonds, tags, length)
    sites = place_labels(skeleton, near, length)
    drop_contacts(skeleton, sites, length)
    neighbours = bonds_by_atom(skeleton.bonds)
    sites = [site for site in sites if site.anchors]
    if not neighbours:
        return []
    atoms, rings = list(neighbours), small_rings(skeleton.bonds, neighbours)
    extras = [(atom, shape) for atom, sign in give_charges(signs, neighbours, sites, length) for shape in sign.shapes]
    labels = {site.atom: site.tag.text + "+" * (site.atom.charge > 0) for site in sites}
    extras += delocalise(rings, ink.circles, neighbours, labels)
    numbered = has_atom_numbers(sites, near, atoms, length)
    read_labels(sites, numbered)
    extras += [(atom, shape) for atom, mark in skeleton.cut.items() for shape in mark.shapes]
    for atom, bonds in neighbours.items():
        if len(bonds) == 1 and not atom.fragment:
            _read_loose_end(atom, bonds[0], atom in skeleton.cut, rings, neighbours)
    structures = _split(atoms, skeleton.bonds, length)
    for structure in structures:
        members = set(structure.atoms)
        structure.numbered = numbered
        structure.rings = [ring for ring in rings if ring[0] in members]
        structure.extra_shapes = [shape for atom, shape in extras if atom in members]
    return structures


def _read_loose_end(atom: Atom, bond: Bond, is_cut: bool, rings: list[list[Atom]], neighbours: Neighbours) -> None:
    """It is a methyl, unless it leads to something that is not drawn or into a ring."""
    # No methyl on oxygen or sulfur can be up or down, so such a wavy bond leads to the rest of something.
    if is_cut or (bond.style == "wavy" and bond.other(atom).text):
        make_attachment_point(atom, bond)
    elif bond.order == 1 and (ring := ring_entered(bond, atom, rings)):
        bond.ring = [
            each for each in ring if len(neighbours[each]) == 2 and (not each.text or "H" in each.text)
        ] or ring
        make_attachment_point(atom, bond)
        atom.doubts.append(Doubt("a bond is drawn into a ring, so its position is open", 0.6))


def _tags_near(bonds: list[Bond], tags: list[Tag], length: float) -> list[Tag]:
    ends = [end for bond in bonds for end in bond.ends]
    x0, y0, x1, y1 = bounds(ends).grown(2 * length)
    return [tag for tag in tags if y0 < (start := tag.main.glyph.start)[1] < y1 and x0 < start[0] < x1]


def _split(atoms: list[Atom], bonds: list[Bond], length: float) -> list[Structure]:
    index = {atom: number for number, atom in enumerate(atoms)}
    links = [(index[bond.atoms[0]], index[other]) for bond in bonds for other in (bond.atoms[1], *bond.ring[:1])]
    structures = []
    for group in connected_groups(len(atoms), links):
        members = set(group)
        own = [bond for bond in bonds if index[bond.atoms[0]] in members]
        typical = median(math.dist(*bond.ends) for bond in own) if len(own) > 2 else length
        structures.append(Structure([atoms[number] for number in group], own, typical or length))
    return structures
