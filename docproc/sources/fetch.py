"""Downloading an open-access copy: ask each service in turn, and try every place that it names."""

import hashlib
from collections.abc import Callable, Mapping
from typing import get_args
from urllib.parse import urlsplit

from docproc.document import Notice, Retrieval
from docproc.errors import InputError
from docproc.identity import Identity
from docproc.sources.cache import Cache
from docproc.sources.copies import Copy, Facts, Missing, NotObtainedError, Reason
from docproc.sources.identifiers import from_schemes
from docproc.sources.licences import normal_licence
from docproc.sources.services.indexes import ask_openalex, ask_unpaywall
from docproc.sources.services.landing import citation_pdf_url
from docproc.sources.services.patents import ask_patents
from docproc.sources.services.pmc import ask_europe_pmc, ask_pmc
from docproc.sources.services.preprints import ask_arxiv, ask_biorxiv, ask_chemrxiv
from docproc.sources.services.record import Location, Record
from docproc.sources.verify import Verdict, check_paper
from docproc.sources.web import Reply, Web

SUPPLEMENT_MISSING = "supplement-not-obtained"
PDF_HEADER_BYTES = 1024

Identify = Callable[[bytes, str], Identity]
Ask = Callable[[Web, Mapping[str, str]], Record | None]
"""Returns None, without a request, where the known identifiers are of no use to the service."""

_SERVICES: dict[str, Ask] = {
    "patents": ask_patents,
    "biorxiv": ask_biorxiv,
    "chemrxiv": ask_chemrxiv,
    "europepmc": ask_europe_pmc,
    "pmc": ask_pmc,
    "openalex": ask_openalex,
    "unpaywall": ask_unpaywall,
    "arxiv": ask_arxiv,
}


class Search:
    """The search for one paper. `facts` grows with what the services say."""

    def __init__(self, facts: Facts, web: Web, cache: Cache, identify: Identify) -> None:
        self.facts = facts.model_copy(deep=True)
        self._web, self._cache, self._identify = web, cache, identify
        self._unasked = dict(_SERVICES)
        self._records: list[Record] = []
        self._failures: list[tuple[str, NotObtainedError]] = []
        self._tried: set[str] = set()

    def learn_doi(self) -> None:
        """Find the DOI of a paper that is known by its PMID or PMCID, without downloading it."""
        for name in ("europepmc", "pmc", "openalex"):
            if "doi" not in self.facts.identifiers:
                self._ask(name)

    def run(self) -> Copy | Missing:
        # One service may give the identifier that an earlier one lacked, so the list is gone through from its top.
        while (copy := self._try_locations(pages=False)) is None:
            if not any(self._ask(name) for name in list(self._unasked)):
                break
        copy = copy or self._try_locations(pages=True)
        return self._with_supplements(copy) if copy else self._missing()

    def _ask(self, name: str) -> bool:
        """Whether the service had anything to go by."""
        try:
            record = self._unasked[name](self._web, self.facts.identifiers)
            if record is None:
                return False
            self._learn(record)
        except NotObtainedError as failure:
            self._failures.append((name, failure))
        del self._unasked[name]
        return True

    def _learn(self, record: Record) -> None:
        self._records.append(record)
        self.facts.identifiers = record.identifiers | self.facts.identifiers
        self.facts.title = record.title or self.facts.title
        if record.retracted is not None:
            self.facts.retracted = self.facts.retracted or record.retracted

    def _try_locations(self, pages: bool) -> Copy | None:
        locations = [place for record in self._records for place in record.locations if place.is_page == pages]
        for location in sorted(locations, key=lambda location: not location.is_repository):
            if location.url not in self._tried:
                self._tried.add(location.url)
                try:
                    return self._paper_at(location)
                except NotObtainedError as failure:
                    is_dead_link = failure.reason == "unknown" and not location.is_direct
                    self._failures.append(
                        (location.service, NotObtainedError("no PDF", failure.detail) if is_dead_link else failure)
                    )
        return None

    def _paper_at(self, location: Location) -> Copy:
        reply, identity = self._download(location)
        verdict = check_paper(identity, self.facts.identifiers, self.facts.title, location.is_direct)
        if verdict not in (Verdict.RIGHT, Verdict.UNCHECKED):
            raise NotObtainedError("wrong document", f"{_host(reply)} gave a PDF, but {verdict.value}")
        facts = self.facts.model_copy(update=_provenance(location))
        if verdict is Verdict.UNCHECKED:
            message = f"Check that the download is the right paper: {verdict.value}"
            facts.warnings = [Notice(code="download-unchecked", message=message)]
        return Copy(self._cache.store_file(reply.body, from_schemes(facts.identifiers)[0].file_stem), facts)

    def _download(self, location: Location) -> tuple[Reply, Identity]:
        reply = self._web.get(location.url)
        # A link that an index calls a PDF is often a landing page too.
        if not _is_pdf(reply) and (link := citation_pdf_url(reply)) is not None and link not in self._tried:
            self._tried.add(link)
            reply = self._web.get(link)
        if not _is_pdf(reply):
            raise NotObtainedError("no PDF", f"{_host(reply)} gave a web page or another file, not a PDF")
        if location.md5 and hashlib.md5(reply.body, usedforsecurity=False).hexdigest() != location.md5.lower():
            raise NotObtainedError("service error", "the download does not match its checksum")
        try:
            return reply, self._identify(reply.body, _host(reply))
        except InputError as error:
            raise NotObtainedError("no PDF", f"the PDF from {error.file} cannot be read: {error.cause}") from None

    def _with_supplements(self, paper: Copy) -> Copy:
        supplements = []
        for location in (location for record in self._records for location in record.supplements):
            name = location.url.rpartition("/")[2]
            try:
                path = self._cache.store_file(self._download(location)[0].body, name)
                supplements.append(Copy(path, Facts().model_copy(update=_provenance(location))))
            except NotObtainedError as failure:
                message = f"The Supporting Information {name} was not obtained: {failure.detail}"
                paper.facts.warnings = [*paper.facts.warnings, Notice(code=SUPPLEMENT_MISSING, message=message)]
        return Copy(paper.path, paper.facts, tuple(supplements))

    def _missing(self) -> Missing:
        reasons = {failure.reason for _, failure in self._failures}
        details = [f"{service}: {failure.detail}" for service, failure in self._failures]
        openness = {record.is_open for record in self._records}
        if True in openness and not any(record.locations for record in self._records):
            reasons.add("no PDF")
            details.insert(0, "it is listed as open, but with no link that a program may use")
        elif False in openness and True not in openness:
            reasons.add("closed")
            details.insert(0, "no open-access copy is listed")
        elif True in openness:
            reasons.add("no PDF")
        reason: Reason = min(reasons, key=get_args(Reason).index, default="unknown")
        return Missing(reason, "; ".join(dict.fromkeys(details)), self.facts)


def _provenance(location: Location) -> dict[str, object]:
    retrieval = Retrieval(
        service=location.service, url=location.url, licence_as_given=location.licence, version=location.version
    )
    return {"licence": normal_licence(location.licence), "retrieval": retrieval}


def _is_pdf(reply: Reply) -> bool:
    return b"%PDF-" in reply.body[:PDF_HEADER_BYTES]


def _host(reply: Reply) -> str:
    return urlsplit(reply.url).hostname or ""
