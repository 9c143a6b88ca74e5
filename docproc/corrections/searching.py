"""What docproc find reads, with the corrections.

Correcting a paper takes longer than searching a thousand, so its corrected indexes are kept in OUT/.corrected.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docproc.corrections.collection import open_collection
from docproc.corrections.lines import Problem
from docproc.find.index import Index, index_bytes, index_from, read_document, read_index
from docproc.sources.files import write_whole

if TYPE_CHECKING:
    from docproc.document import Document, MeasuredValue

KEPT_FOLDER = ".corrected"


class Corrected:
    """Its `read_index` and `read_document` stand in for those of the same name."""

    def __init__(self, out: Path) -> None:
        self._out, self._collection = out, open_collection(out)
        self._above = out.resolve().relative_to(self._collection.root.resolve()).parts
        self._kept: dict[str, dict[str, Any]] = {}

    @property
    def problems(self) -> list[Problem]:
        """Of the papers that have been read so far."""
        return self._collection.problems + [Problem(*each) for kept in self._kept.values() for each in kept["problems"]]

    def marks(self, folder: str) -> dict[str, str]:
        """The corrections of compounds and molecules in words, by their ids. `folder` is relative to `out`."""
        if not self._kept:
            return {}
        paper, part = self._names(self._out / folder)
        return dict(self._kept.get(paper, {}).get("marks", {}).get(part, {}))

    def read_index(self, folder: Path, rdkit_version: str | None) -> Index:
        if not self._collection.corrections or self._names(folder)[0] not in self._collection.corrections:
            return read_index(folder, rdkit_version)
        paper, part = self._names(folder)
        path = self._collection.root / KEPT_FOLDER / f"{paper}.json"
        fingerprint = self._collection.fingerprint(paper)
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept = self._kept[paper] = self._kept.get(paper) or json.loads(path.read_bytes())
            if kept["for"] == fingerprint and (index := index_from(b64decode(kept["indexes"][part]), rdkit_version)):
                return index
        self._kept.pop(paper, None)
        kept = self._kept[paper] = {"for": fingerprint, **self._made(paper)}
        with suppress(OSError):  # The folder may be someone else's.
            write_whole(path, json.dumps(kept).encode())
        made = kept["indexes"].get(part)
        return (made and index_from(b64decode(made), rdkit_version)) or read_index(folder, rdkit_version)

    def read_document(self, folder: Path) -> tuple["Document", Callable[["MeasuredValue"], str]]:
        """With what gives a value's corrections in words."""
        from docproc.corrections.marks import in_words

        name, part = self._names(folder)
        if name not in self._collection.corrections:
            return read_document(folder), lambda value: ""
        with self._collection.opened(name) as paper:
            document = {each.folder: each.document for each in paper.parts}[part]
        return document, lambda value: in_words(paper.marks.on_value(value))

    def _names(self, folder: Path) -> tuple[str, str]:
        """Of the paper's folder and of this one, as a correction gives them."""
        names = self._above + folder.parts[len(self._out.parts) :]
        return names[0], "/".join(names)

    def _made(self, folder: str) -> dict[str, Any]:
        from docproc.corrections.marks import in_words

        indexes, marks = {}, {}
        with self._collection.opened(folder) as paper:
            for part in paper.parts:
                document = part.document
                indexes[part.folder] = b64encode(index_bytes(document)).decode()
                found = {each.id: paper.marks.on(part.file, each.id) for each in document.molecules}
                found |= {each.id: paper.marks.on_compound(each.id) for each in document.compounds}
                marks[part.folder] = {key: in_words(own) for key, own in found.items() if own}
        return {"indexes": indexes, "marks": marks, "problems": paper.problems}
