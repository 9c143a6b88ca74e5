"""Molecules and reactions."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from docproc.document.base import Reading


class Opinion(BaseModel):
    """What a second reader made of a drawing."""

    reader: str
    smiles: str | None = Field(description="Canonical; null where it read no valid structure.")
    agrees: bool


class Molecule(Reading):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    label: str | None = Field(default=None, description="The compound's number as printed, else its name.")
    labels: list[str] = Field(default=[], description="All the labels of a drawing that has several; else empty.")
    name: str | None = Field(default=None, description="The name printed with it.")
    smiles: str | None = Field(default=None, description="Canonical, with * for a generic group.")
    origin: Literal["vector", "raster", "enumerated", "name"]
    cxsmiles: str | None = Field(default=None, description="With the names of generic groups, and repeats.")
    inchikey: str | None = Field(default=None, description="Null for a generic structure.")
    formula: str | None = Field(default=None, description="Null for a generic structure.")
    molblock: str | None = Field(default=None, description="With the coordinates of the drawing.")
    caption: str | None = Field(default=None, description="The lines printed with the drawing.")
    yield_: str | None = Field(default=None, alias="yield", description='As printed with the label: "85%".')
    ee: str | None = Field(default=None, description='As printed with the label: ">99%".')
    er: str | None = Field(default=None, description='As printed with the label: "98:2".')
    image: str | None = Field(default=None, description="The path of its crop.")
    opinions: list[Opinion] = Field(default=[], description="Of the outside readers that were asked as well.")
    scaffold: str | None = Field(default=None, description="The id of the drawing that it was enumerated from.")
    definition: dict[str, str] = Field(
        default={}, description="What its scaffold's variables are in it: as printed, or as SMILES where drawn."
    )
    options: dict[str, list[str]] = Field(default={}, description="Of a scaffold: the values listed for each variable.")

    def to_rdkit(self) -> Any:
        """A new `rdkit.Chem.Mol` of `smiles`, with the drawn coordinates if there are any; None without a structure.

        A generic group's name is its atom's `atomLabel` property.
        """
        from rdkit import Chem, rdBase

        if not self.smiles:
            return None
        with rdBase.BlockLogs():
            mol = Chem.MolFromSmiles(self.cxsmiles or self.smiles) or Chem.MolFromSmiles(self.smiles)
            drawn = Chem.MolFromMolBlock(self.molblock) if self.molblock else None
        if mol is None or drawn is None or Chem.MolToSmiles(drawn) != Chem.MolToSmiles(mol):
            return mol
        for atom in drawn.GetAtoms():
            if alias := Chem.GetAtomAlias(atom):
                atom.SetProp("atomLabel", alias)
        return drawn


def full_label(molecule: Molecule) -> str | None:
    """With all the labels of a drawing that has several."""
    return ", ".join(molecule.labels) or molecule.label


def notation(molecule: Molecule) -> str | None:
    """Its SMILES, or its CXSMILES where that adds the names of generic groups."""
    generic = molecule.smiles and "*" in molecule.smiles
    return molecule.cxsmiles if generic and molecule.cxsmiles else molecule.smiles


class Reaction(Reading):
    """One step of a scheme. Its box is around its arrows and their text."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    reactants: list[str] = Field(default=[], description="Molecule ids, with those drawn at the arrow.")
    products: list[str] = Field(default=[], description="Molecule ids.")
    conditions: str | None = Field(default=None, description="The lines printed at the arrow, from the top down.")
    reactant_texts: list[str] = Field(default=[], description='Those that are written and have no id: "PhI".')
    product_texts: list[str] = Field(default=[], description="The same for the products.")
    smiles: str | None = Field(default=None, description="Reaction SMILES; null unless both sides have a structure.")
    yield_: str | None = Field(default=None, alias="yield", description='At the arrow or under the product: "85%".')
    arrow: Literal["forward", "equilibrium", "steps"] = Field(
        default="forward", description="`steps` where several arrows in a row stand for steps that are not drawn."
    )
