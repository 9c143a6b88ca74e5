"""The figures and papers that a problem shows, found and checked on disk."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from docproc.bench.digests import bytes_digest, digest
from docproc.bench.loading import Faults
from docproc.bench.problem import Pdf, Picture, Problem
from docproc.document import Document, Figure, Table
from docproc.document.markup import flat_text
from docproc.errors import DocprocError, InputError
from docproc.export.folder import load
from docproc.options import Options
from docproc.pdf import open_pdf
from docproc.sketch.picture import PictureFile, is_picture
from docproc.sources.files import read_file

PAPERS_KEPT = 4


@dataclass(frozen=True)
class Shown:
    """One figure. The solver knows it by `id` alone, since a file's name may give the answer away."""

    id: str
    key: str
    """Alike for the same picture."""
    file: Path | None
    """None if it is missing, and only its curated description can be used."""
    size: tuple[int, int] = (0, 0)
    caption: str = ""
    curated: str | None = None
    paper: str | None = None
    item: str | None = None


@dataclass(frozen=True)
class Paper:
    id: str
    key: str
    file: Path
    pages: str | None
    numbers: tuple[int, ...]


Exhibit = Shown | Paper


@dataclass(frozen=True)
class Case:
    """A problem that is ready to run."""

    problem: Problem
    exhibits: list[list[Exhibit]]
    """Of the header, then of each part."""
    private: list[list[Shown]]
    """Each part's rubric images."""
    examples: list[list[Shown]]
    direct: bool
    """Whether the solver is asked for the answer alone."""

    @property
    def visible(self) -> list[Exhibit]:
        return [exhibit for group in self.examples for exhibit in group] + [
            exhibit for group in self.exhibits for exhibit in group
        ]


@lru_cache(maxsize=PAPERS_KEPT)
def ingested(folder: str) -> Document:
    return load(folder)


def _citable(document: Document) -> list[Figure | Table]:
    return [*document.figures, *document.tables]


def cited_item(document: Document, item: str) -> Figure | Table | None:
    return next((each for each in _citable(document) if each.id == item), None)


class Finder:
    """Reads each file once, however many problems use it."""

    def __init__(self, direct: bool) -> None:
        self._direct = direct
        self._pictures: dict[Path, tuple[str, tuple[int, int]]] = {}
        self._pdfs: dict[Path, tuple[str, int]] = {}
        ingested.cache_clear()

    def _measured(self, path: Path) -> tuple[str, tuple[int, int]]:
        if path not in self._pictures:
            data = read_file(path)
            if not is_picture(data):
                raise InputError(str(path), "is not a PNG, JPEG or TIFF image")
            box = PictureFile(data, str(path)).sketch(1).box
            self._pictures[path] = bytes_digest(data), (int(box.width), int(box.height))
        return self._pictures[path]

    def _shown(self, name: str, picture: Picture) -> Shown:
        path, caption = Path(picture.file or ""), ""
        if picture.paper:
            document = ingested(picture.paper)
            item = cited_item(document, picture.item or "")
            if not item or item.image not in document.images:
                known = ", ".join(each.id for each in _citable(document) if each.image) or "none"
                raise InputError(picture.paper, f"has no figure or table {picture.item!r} with a crop; it has {known}")
            folder = Path(picture.paper)
            path = (folder if folder.is_dir() else folder.parent) / (item.image or "")
            caption = flat_text(". ".join(filter(None, (item.label, item.caption))))
        elif picture.description and not path.exists():
            return Shown(name, digest(picture.description), None, curated=picture.description)
        key, size = self._measured(path)
        return Shown(name, key, path, size, caption, picture.description, picture.paper, picture.item)

    def _paper(self, name: str, pdf: Pdf) -> Paper:
        path = Path(pdf.file)
        if path not in self._pdfs:
            data = read_file(path)
            with open_pdf(data, str(path)) as file:
                self._pdfs[path] = bytes_digest(data), file.page_count
        key, count = self._pdfs[path]
        options = Options.parse(pages=pdf.pages)
        if any(max(first, last or 0) > count for first, last in options.pages):
            raise InputError(str(path), f"has {count} page(s), so it has no pages {pdf.pages}")
        return Paper(name, key, path, pdf.pages, tuple(filter(options.wants_page, range(1, count + 1))))

    def _all_shown(self, name: str, pictures: list[Picture], origin: str, field: str, faults: Faults) -> list[Shown]:
        found = []
        for index, picture in enumerate(pictures):
            try:
                found.append(self._shown(f"{name}-{index + 1}", picture))
            except (DocprocError, ValueError) as error:
                faults.add(origin, f"{field}[{index}]", str(error))
        return found

    def case(self, problem: Problem, faults: Faults) -> Case:
        case = Case(problem, [], [], [], self._direct)
        for field, material in problem.materials():
            case.exhibits.append([])
            sources: list[Picture | Pdf] = [*material.images, *filter(None, [material.pdf])]
            for index, source in enumerate(sources):
                number = 1 + sum(isinstance(each, Paper) == isinstance(source, Pdf) for each in case.visible)
                try:
                    case.exhibits[-1].append(
                        self._paper(f"paper-{number}", source)
                        if isinstance(source, Pdf)
                        else self._shown(f"figure-{number}", source)
                    )
                except (DocprocError, ValueError) as error:
                    where = "pdf" if isinstance(source, Pdf) else f"images[{index}]"
                    faults.add(problem.origin, f"{field}.{where}", str(error))
        for number, part in enumerate(problem.parts):
            field = f"parts[{number}].rubric_images"
            case.private.append(self._all_shown("rubric", part.rubric_images, problem.origin, field, faults))
        for number, example in enumerate(problem.examples):
            name, field = f"example-{number + 1}/figure", f"examples[{number}].images"
            case.examples.append(self._all_shown(name, example.images, problem.origin, field, faults))
        return case
