"""Sets forms on baselines. A row is a stretch of characters of one size on one baseline, so a script is a row too."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

from docproc.sketch.lettering.forms import Form
from docproc.sketch.recognise import MARKERS, Reading, metrics

TWO_SIZED = frozenset("cCoO0sSvVwWxXzZpPuUkKfjJQyYlI1iνυκχρψΨφΦπΠθΘτι")
"""Letters whose shape does not tell their height for certain."""
SIGNS_THAT_LEAD = frozenset("+⊕⊖*()[]%±?†‡#&<>≤≥")
DASHES = frozenset("-−–—_¯")
BARS = DASHES | frozenset("lI|/\\=")
STICKS = frozenset("VLTYIXHEFZUvxyzltrfJ17ΓΛΠΔΞνγτιλ")
"""Letters that bonds, axes, error bars and markers can imitate."""

MIN_SEED_CHANCE = 0.5
MIN_FIT = 0.04
MIN_PLAIN_FIT = 0.08
MIN_PEN_EM, MAX_PEN_EM = 0.028, 0.21
MAX_GAP_EM = 1.3
"""Wide enough to pass over a script or a space."""
MAX_PLAIN_GAP_EM = 0.62
MAX_HYPHEN_EM = 0.42
MAX_BOND_GAP_EM = 0.24
MAX_DASH_HEIGHT_EM = 0.32
"""Bonds meet a label at the middle of its capitals, and dashes lie lower."""
MAX_PRIME_GAP_EM = 0.15
SAME_SIZE = 0.08
"""As a logarithm of the ratio."""
UNSEEN_SIZE_WEIGHT = 0.1
SCRIPT_SIZE = 0.75
STEPS_PER_EM = 50
"""Places are rounded, so that copies of a letter are assessed once."""


@dataclass(eq=False)
class Row:
    forms: list[Form]
    baseline: float
    size: float
    angle: float

    def _assess(self, form: Form) -> tuple[float, Reading]:
        (x0, y0, x1, y1), steps = form.box, STEPS_PER_EM / self.size
        place = round((self.baseline - y0) * steps), round((self.baseline - y1) * steps), round((x1 - x0) * steps)
        return _assess(form.reading, place)

    def fit(self, form: Form) -> float:
        """How likely the form is a character, times how well such a character would sit here."""
        return self._assess(form)[0]

    def reading(self, form: Form) -> Reading:
        return self._assess(form)[1]


@lru_cache(maxsize=4096)
def _assess(reading: Reading, place: tuple[int, int, int]) -> tuple[float, Reading]:
    top, bottom, width = (steps / STEPS_PER_EM for steps in place)
    return reading.chance_in_place(top, bottom, width), reading.placed(top, bottom, width)


class Setter:
    """Hands out each form to at most one row."""

    def __init__(self, forms: Iterable[Form], angle: float) -> None:
        self._forms = sorted(forms, key=lambda form: form.box.centre[1])
        self._heights = [form.box.centre[1] for form in self._forms]
        self._by_rank = {piece.rank: form for form in self._forms for piece in form.pieces}
        self._angle = angle
        self._taken: set[Form] = set()
        self._sizes: dict[int, int] = {}
        self.rows: list[Row] = []

    def set_rows(self) -> list[Row]:
        """The surest and largest letters go first, so that they settle the case of the others."""
        seeds = [(tier, form) for form in self._forms if (tier := _tier(form)) is not None]
        for _, seed in sorted(seeds, key=lambda each: (each[0], -each[1].box.height)):
            if seed not in self._taken and (row := self._start(seed)):
                self._taken.add(seed)
                for way in (1, -1):
                    self._extend(row, way)
                if row.forms[0] is not seed:
                    # A comma is near only the letter before it, which the walk to the left met too late.
                    self._extend(row, 1)
                _refit(row)
                self.rows.append(row)
                if len(row.forms) > 1 or seed.reading.text not in TWO_SIZED:
                    step = _size_step(row.size)
                    self._sizes[step] = self._sizes.get(step, 0) + len(row.forms)
        for row in self.rows[:]:
            self._add_raised_minus(row)
        return self.rows

    def _start(self, seed: Form) -> Row | None:
        total = sum(self._sizes.values()) or 1
        options = []
        for text, chance in seed.reading.candidates:
            if chance >= 0.02 and (text.isalnum() or text in SIGNS_THAT_LEAD):
                baseline, size = seed.implied(text)
                seen = sum(self._sizes.get(_size_step(size) + step, 0) for step in (-1, 0, 1)) / total
                capital = 1 if text.islower() else 2
                options.append((chance * capital * (UNSEEN_SIZE_WEIGHT + seen), baseline, size))
        if not options:
            return None
        _, baseline, size = max(options)
        row = Row([seed], baseline, size, self._angle)
        thick = MIN_PEN_EM <= max(piece.pen for piece in seed.pieces) / size <= MAX_PEN_EM
        return row if thick and row.fit(seed) >= MIN_FIT else None

    def _beyond(self, row: Row, start: Form, way: int) -> list[Form]:
        """Those at the row's height on one side of a form, nearest first."""
        low = bisect_left(self._heights, row.baseline - 0.85 * row.size)
        high = bisect_right(self._heights, row.baseline + 0.2 * row.size)
        middle = start.box.x0 + start.box.x1
        beyond = [form for form in self._forms[low:high] if way * (form.box.x0 + form.box.x1 - middle) > 0]
        return sorted(beyond, key=lambda form: form.box.x0 if way > 0 else -form.box.x1)

    def _extend(self, row: Row, way: int) -> None:
        """Walk along the row and past its end, taking in what belongs."""
        end = passed = row.forms[0 if way > 0 else -1]
        members = set(row.forms)
        for form in self._beyond(row, end, way):
            if form in members:
                end = passed = form
            elif -end.box.x_overlap(form.box) > MAX_GAP_EM * row.size:
                if end is row.forms[-1 if way > 0 else 0]:
                    break
            elif form not in self._taken and _belongs(row, form, passed, self._within_text(form, row)):
                insort(row.forms, form, key=lambda each: each.box.x0 + each.box.x1)
                self._taken.add(form)
                end = passed = form
                if len(row.forms) in (3, 6):
                    _refit(row)
            elif not form.plain and form.painted_beside(passed):
                passed = form

    def _within_text(self, form: Form, row: Row) -> bool:
        """Whether it is painted between the letters on its two sides."""
        ranks = [piece.rank for piece in form.pieces]
        before, after = self._by_rank.get(min(ranks) - 1), self._by_rank.get(max(ranks) + 1)
        if not before or not after or (before.plain and after.plain):
            return False
        close = all(each.box.gap_to(form.box) < MAX_PLAIN_GAP_EM * row.size for each in (before, after))
        return close and before.box.centre[0] < form.box.centre[0] < after.box.centre[0]

    def _add_raised_minus(self, row: Row) -> None:
        """A charge: a short dash at the shoulder of a letter, painted with it."""
        for letter in row.forms:
            low = bisect_left(self._heights, row.baseline - 0.95 * row.size)
            for form in self._forms[low : bisect_right(self._heights, row.baseline - 0.45 * row.size)]:
                if form in self._taken or not form.plain or not form.painted_beside(letter):
                    continue
                width, gap = form.box.width / row.size, -form.box.x_overlap(letter.box) / row.size
                if form.reading.text in DASHES and 0.14 < width < 0.5 and -0.05 < gap < 0.2 and _square_cut(form):
                    size = SCRIPT_SIZE * row.size
                    self._taken.add(form)
                    self.rows.append(Row([form], form.box.centre[1] + metrics("−").top * size, size, row.angle))


def _size_step(size: float) -> int:
    return round(math.log(size) / (SAME_SIZE / 2))


def _tier(form: Form) -> int | None:
    """In which round a form may start a row."""
    if form.plain:
        one_shape = len(form.pieces) == 2 and form.pieces[0].source is form.pieces[1].source
        return 2 if one_shape and form.reading.chance_of("i") > 0.9 else None
    candidates = form.reading.candidates
    if sum(chance for text, chance in candidates if text.isalnum()) >= MIN_SEED_CHANCE:
        return int(candidates[0][0] in TWO_SIZED or not candidates[0][0].isascii() or candidates[0][1] < 0.9)
    return 2 if sum(chance for text, chance in candidates if text in SIGNS_THAT_LEAD) >= MIN_SEED_CHANCE else None


def _belongs(row: Row, form: Form, passed: Form, within_text: bool) -> bool:
    """`passed` is the row's last character on this side, or a script after that."""
    if row.fit(form) < (MIN_PLAIN_FIT if form.plain else MIN_FIT):
        return False
    text = row.reading(form).text
    if text in MARKERS or text == "¯" or (text in DASHES and form.pieces[0].area < 0.7 * form.box.area):
        return False
    if not form.plain and text.isalnum():
        return max(piece.pen for piece in form.pieces) >= MIN_PEN_EM * row.size
    gap = -passed.box.x_overlap(form.box) / row.size
    if form.traced or gap > MAX_PLAIN_GAP_EM:
        return gap <= MAX_PLAIN_GAP_EM
    if not form.plain:
        return within_text or form.painted_beside(passed) or text in "()[],;%+<>±≤≥×°*"
    return (text not in BARS or _square_cut(form)) and _is_typed(row, form, text, passed, within_text)


def _is_typed(row: Row, form: Form, text: str, passed: Form, within_text: bool) -> bool:
    """Whether a bar or dot that sits like `text` was set with the row, and is not a bond, hash or tick beside it."""
    gap = -passed.box.x_overlap(form.box) / row.size
    together = form.painted_beside(passed)
    one_shape = together and form.pieces[0].source is passed.pieces[0].source
    height = (row.baseline - form.box.centre[1]) / row.size
    if text in DASHES and height > MAX_DASH_HEIGHT_EM and any(each.reading.text.isupper() for each in row.forms):
        spaced_or_numeric = gap > MAX_BOND_GAP_EM or not passed.reading.text.isalpha()
        return (one_shape or within_text) and spaced_or_numeric
    if one_shape or within_text:
        return True
    if text in "’‘'`´′":
        return together and gap < MAX_PRIME_GAP_EM
    if text == "=" or (text in DASHES and form.box.width > MAX_HYPHEN_EM * row.size):
        # A level bond looks just like these, but it keeps close to an atom's letter.
        return text != "_" and (
            gap > MAX_BOND_GAP_EM if text == "=" else together and not passed.reading.text.isalpha()
        )
    if text in "•|\\_—" or (form.pieces[0].colour != passed.pieces[0].colour and not together):
        return False
    return together or (text in ".,:;-°il/" and gap < MAX_BOND_GAP_EM + 0.3 * (text == "°"))


def _square_cut(form: Form) -> bool:
    """Whether its bars have four corners, as a font's do. Bonds have round or mitred ends."""
    return form.traced or all(len(piece.outlines[0]) <= 5 for piece in form.pieces) or not form.plain


def _refit(row: Row) -> None:
    if len(row.forms) < 2:
        return
    estimates = [form.implied(text) for form in row.forms if (text := row.reading(form).text).isalnum()]
    if estimates:
        row.baseline = median(baseline for baseline, _ in estimates)
        row.size = median(size for _, size in estimates)
