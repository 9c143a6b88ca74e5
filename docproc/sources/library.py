"""The user's own PDFs, matched by file name or by the identifier that a paper gives as its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from docproc.document import Notice
from docproc.errors import InputError
from docproc.identity import Identity
from docproc.sources.copies import Copy, Facts
from docproc.sources.files import display_name
from docproc.sources.identifiers import Identifier, from_schemes, parse_identifier, without_version
from docproc.sources.names import full_keys, identifiers_in_name, name_key, split_supplement, suffix_key
from docproc.sources.verify import letters, title_letters

SUPPLEMENT_HEAD_CHARS = 600
MIN_SUPPLEMENT_TITLE_CHARS = 30

_SUPPLEMENT_DOI = re.compile(r"\.s\d{3}$")


@dataclass(frozen=True)
class _File:
    path: Path
    identity: Identity

    @property
    def doi(self) -> str | None:
        """Of the paper that it is, or that it is a supplement to."""
        return self.identity.doi and _SUPPLEMENT_DOI.sub("", self.identity.doi)


class Library:
    def __init__(self, files: Iterable[tuple[Path, Identity | InputError]]) -> None:
        self._papers: dict[str | Identifier, list[_File]] = defaultdict(list)
        self._supplements: dict[str | Identifier, list[_File]] = defaultdict(list)
        self._unreadable: dict[str | Identifier, InputError] = {}
        self._supplement_heads: dict[_File, str] = {}
        for path, identity in files:
            if isinstance(identity, InputError):
                self._unreadable |= dict.fromkeys(_name_keys(path.stem), identity)
            else:
                self._add(_File(path, identity))

    def _add(self, file: _File) -> None:
        base, named_supplement = split_supplement(file.path.stem)
        own = _own_identifiers(file)
        is_supplement = file.identity.is_supplement or file.doi != file.identity.doi
        if is_supplement or named_supplement:
            self._supplement_heads[file] = letters(file.identity.text[:SUPPLEMENT_HEAD_CHARS])
            for key in (*_name_keys(base), *own):
                self._supplements[key].append(file)
        if not is_supplement:
            # A DOI may itself end like the name of Supporting Information.
            for key in [name_key(file.path.stem)] if named_supplement else (*_name_keys(file.path.stem), *own):
                self._papers[key].append(file)

    def find(self, facts: Facts) -> Copy | None:
        """The paper, without its Supporting Information."""
        file = self._best(facts.identifiers)
        if file is None:
            return None
        doi = facts.identifiers.get("doi")
        if doi and file.doi and file.doi != doi:
            message = (
                f"{display_name(file.path.name)} was matched to {doi} by its name, but gives {file.doi} as its DOI"
            )
            facts = facts.model_copy(update={"warnings": [Notice(code="doi-mismatch", message=message)]})
        return Copy(file.path, facts)

    def supplements(self, facts: Facts) -> list[Copy]:
        """Supporting Information that gives the paper's DOI or title, or is named after the paper or its file."""
        paper = self._best(facts.identifiers)
        keys = [key for identifier in from_schemes(facts.identifiers) for key in _keys(identifier)]
        found = [file for key in keys for file in self._supplements.get(key, [])]
        titles = [facts.title or ""]
        if paper:
            # A name such as "main" and "main_SI" only links files in one folder.
            namesakes = self._supplements.get(name_key(paper.path.stem), []) + self._supplements.get("", [])
            found += [file for file in namesakes if self._belongs_beside(file, paper)]
            found += [file for own in _own_identifiers(paper) for file in self._supplements.get(own, [])]
            titles.append(paper.identity.title or "")
        dois = (None, facts.identifiers.get("doi"), paper and paper.doi)
        found += [file for title in titles for file in self._giving_title(title) if file.doi in dois]
        return [Copy(path, Facts()) for path in sorted({file.path for file in found if file != paper})]

    def unreadable(self, facts: Facts) -> InputError | None:
        """What is wrong with a file that is named after the paper."""
        keys = (key for identifier in from_schemes(facts.identifiers) for key in _keys(identifier))
        return next((self._unreadable[key] for key in keys if key in self._unreadable), None)

    def _giving_title(self, title: str) -> list[_File]:
        """Papers of a series differ by a word, so Supporting Information must give the whole title."""
        wanted = title_letters(title)
        is_telling = len(wanted) >= MIN_SUPPLEMENT_TITLE_CHARS
        return [file for file, head in self._supplement_heads.items() if is_telling and wanted in head]

    def _belongs_beside(self, supplement: _File, paper: _File) -> bool:
        """One that is called just "SI.pdf" belongs to the only paper in its folder."""
        folder = paper.path.parent
        if supplement.path.parent != folder:
            return False
        return bool(split_supplement(supplement.path.stem)[0]) or all(
            file == paper or file in self._supplement_heads
            for files in self._papers.values()
            for file in files
            if file.path.parent == folder
        )

    def _best(self, known: Mapping[str, str]) -> _File | None:
        identifiers = from_schemes(dict(known))
        doi = known.get("doi")
        named = [
            file for identifier in identifiers for key in full_keys(identifier) for file in self._papers.get(key, [])
        ]
        likely = [file for identifier in identifiers for key in _keys(identifier) for file in self._papers.get(key, [])]
        # Only a name that spells out the identifier overrules a file's own, other DOI.
        files = [file for file in likely if file in named or not doi or file.doi in (None, doi)]
        return min(
            files,
            key=lambda file: (bool(doi) and file.doi not in (None, doi), file not in named, -file.identity.pages),
            default=None,
        )


def _keys(identifier: Identifier) -> Iterator[str | Identifier]:
    yield identifier
    yield from full_keys(identifier)
    if suffix := suffix_key(identifier):
        yield suffix


def _name_keys(stem: str) -> list[str | Identifier]:
    return [name_key(stem), *_with_any_version(identifiers_in_name(stem))]


def _own_identifiers(file: _File) -> list[Identifier]:
    identity = file.identity
    stated = (
        parse_identifier(file.doi or "", "doi"),
        parse_identifier(identity.arxiv or "", "arxiv"),
        parse_identifier(identity.patent or "", "patent"),
    )
    versions = re.findall(rf"{re.escape(identity.arxiv)}v\d+", identity.text)[:1] if identity.arxiv else []
    return _with_any_version([identifier for identifier in (*stated, *map(parse_identifier, versions)) if identifier])


def _with_any_version(identifiers: list[Identifier]) -> list[Identifier]:
    """Any version of a preprint answers a request that names none."""
    plain = [Identifier("arxiv", without_version(one.value)) for one in identifiers if one.scheme == "arxiv"]
    return identifiers + plain
