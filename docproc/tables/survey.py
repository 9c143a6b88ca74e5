"""What a page holds that bears on its tables."""

from dataclasses import dataclass
from functools import cached_property

from docproc.geometry import Box
from docproc.layout.body import in_body_face, is_prose
from docproc.layout.page import Body, Page, Passage
from docproc.sketch.words import Line
from docproc.tables.drawings import find_drawings
from docproc.tables.phrases import Band, Phrase, bands_of, phrases_of, typed_rules
from docproc.tables.rules import Rules, find_rules

MIN_WIDTH_EM = 8.0
MAX_OVERHANG_EM = 1.5
MIN_PROSE_SHARE = 0.72
MAX_STRETCHED_SPACE_EM = 1.6
MAX_RULES = 1500
"""More rules than this on a page are graph paper."""


@dataclass(eq=False)
class Survey:
    """Each part is worked out when it is first needed."""

    page: Page
    body: Body
    claimed: list[Box]

    @property
    def em(self) -> float:
        return self.body.face.size

    @cached_property
    def lines(self) -> list[Line]:
        return [line for passage in self.page.passages for line in passage.lines]

    @cached_property
    def rules(self) -> Rules:
        rules = find_rules(self.page.without_swarm(self.page.sketch), self.em)
        if len(rules.level) + len(rules.upright) > MAX_RULES:
            return Rules([rule for rule in rules.level if rule.length > 2 * MIN_WIDTH_EM * self.em], [])
        return Rules(sorted(rules.level + typed_rules(self.lines, self.em)), rules.upright)

    @cached_property
    def prose(self) -> list[Passage]:
        return [passage for passage in self.page.passages if is_prose(passage, self.body)]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return phrases_of(self.lines, self.rules, self.em)

    @cached_property
    def drawings(self) -> list[Box]:
        return find_drawings(self.page.without_swarm(self.page.sketch), self.lines, 0.8 * self.em)

    def is_running_text(self, passage: Passage) -> bool:
        return in_body_face(passage, self.body) and len(passage.lines) > 1 and passage.box.width > 0.9 * self.body.width

    def obstacles(self, left: float, right: float) -> list[Box]:
        """What no table between these margins can hold."""
        width, slack = right - left, MAX_OVERHANG_EM * self.em
        boxes = [caption.box for caption in self.page.captions] + self.claimed
        for passage in self.prose:
            at_left = passage.box.x0 < left + 2 * slack
            wide = passage.box.width > MIN_PROSE_SHARE * width and len(passage.lines) > 1
            if at_left and (wide or self.is_running_text(passage)) and not self._has_neighbours(passage, left, right):
                boxes += [line.box for line in passage.lines if len(line.split(MAX_STRETCHED_SPACE_EM)) == 1]
        boxes += [p.box for p in self.phrases if p.box.x0 < left - slack or p.box.x1 > right + slack]
        return [box for box in boxes if min(box.x1, right) - max(box.x0, left) > self.em]

    def _has_neighbours(self, passage: Passage, left: float, right: float) -> bool:
        """Whether short cells stand beside it, which makes it a cell too."""
        beside = [
            phrase
            for phrase in self.phrases
            if passage.box.y_overlap(phrase.box) > 0 and passage.box.x_overlap(phrase.box) < 0
            if left < phrase.box.centre[0] < right
        ]
        return bool(beside) and all(len(p.words) < 5 for p in beside) and not self.is_running_text(passage)

    def bands(self, box: Box) -> list[Band]:
        inside = [phrase for phrase in self.phrases if box.holds(phrase.box.centre)]
        return bands_of(inside, 0.8 * self.em)
