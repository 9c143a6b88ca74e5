"""What a worker does: the bytes of one file in, the files of its folder out.

The batch imports this only to name its functions, so each imports the engines itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from docproc.batch.pool import Parcel
from docproc.batch.report import Summary
from docproc.document import Document, Notice, Source
from docproc.document.markup import escape, plain
from docproc.identity import Identity
from docproc.options import Options
from docproc.pipeline.parts import Part, ReadPart
from docproc.sources.copies import Facts


@dataclass(frozen=True)
class Job:
    name: str
    options: Options
    facts: Facts
    supplements: tuple[str, ...] = ()
    supplement_to: str | None = None


@dataclass(frozen=True)
class Split:
    """A long file, whose parts are for several workers to read."""

    source: Source
    parts: list[Part]


@dataclass(frozen=True)
class Read:
    job: Job
    parts: list[ReadPart]


Result = tuple[dict[str, bytes], Summary]


def convert(file: Parcel, job: Job, supplements: Sequence[Read] = ()) -> Result | Split:
    read = read_or_split(file, job)
    return read if isinstance(read, Split) else finish(read, supplements)


def read_or_split(file: Parcel, job: Job) -> Read | Split:
    from docproc.pipeline.read import parts_of, read_part, source_of

    data = file()
    source, parts = source_of(data, job.name), parts_of(data, job.name, job.options)
    return Split(source, parts) if len(parts) > 1 else Read(job, [read_part(data, source, job.options, parts[0])])


def read_one_part(file: Parcel, source: Source, options: Options, part: Part) -> ReadPart:
    from docproc.pipeline.read import read_part

    return read_part(file(), source, options, part)


def finish(paper: Read, supplements: Sequence[Read]) -> Result:
    """`supplements` go into the folders that the paper's job names. They are written here, as they share labels."""
    from docproc.export.folder import folder_files
    from docproc.pipeline.records import add_records

    document, attached = _document(paper), [_document(each) for each in supplements]
    add_records(document, attached, paper.job.options)
    nested = zip(paper.job.supplements, attached, strict=True)
    files = {f"{folder}/{path}": content for folder, each in nested for path, content in folder_files(each).items()}
    return files | folder_files(document), _summary(document)


def identify_file(file: Parcel, name: str) -> Identity:
    from docproc.pdf.identity import identify

    return identify(file(), name)


def _document(read: Read) -> Document:
    from docproc.pipeline.stitching import stitch

    document, job = stitch(read.parts), read.job
    document.source = _with_facts(document.source, job)
    retraction = [Notice(code="retracted", message="This paper has been retracted")] if job.facts.retracted else []
    document.warnings = [*retraction, *job.facts.warnings, *document.warnings]
    return document


def _with_facts(source: Source, job: Job) -> Source:
    facts = job.facts
    identifiers = ({"doi": source.doi} if source.doi else {}) | source.identifiers | facts.identifiers
    # Services give a licence without its version, which the page may have.
    has_version = (source.licence or "").rpartition("-")[0] == facts.licence
    return source.model_copy(
        update={
            "doi": identifiers.get("doi"),
            "identifiers": dict(sorted(identifiers.items())),
            "title": source.title or (escape(facts.title) if facts.title and facts.retrieval else None),
            "licence": source.licence if has_version else facts.licence or source.licence,
            "retracted": facts.retracted,
            "retrieval": facts.retrieval,
            "supplements": list(job.supplements),
            "supplement_to": job.supplement_to,
        }
    )


def _summary(document: Document) -> Summary:
    source = document.source
    return Summary(
        file=source.file,
        doi=source.doi,
        title=source.title and plain(source.title),
        licence=source.licence,
        retracted=source.retracted,
        pages=len(document.pages),
        tables=len(document.tables),
        figures=len(document.figures),
        supplements=len(source.supplements),
        warnings=len(document.warnings),
    )
