"""Sets letters on baselines, which settles their case, and takes in the bars and dots that belong to the text."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from statistics import median

from docproc.sketch.recognise import Reading, metrics
from docproc.sketch.trace.letters import LIKELY, STICKS, SURE, Letter

TWO_SIZED = "cCoO0sSvVwWxXzZpPuUkKjJyYlI1i"
CAPITAL_EM = 0.7
MAX_GAP_EM = 1.0
MAX_STEM_GAP_EM = 0.27
MAX_MARK_GAP_EM = 0.24
MAX_HYPHEN_EM = 0.46
MIN_FIT = 0.04
SCRIPT_SIZE = 0.75
PLACE_TOLERANCE_PX = 0.7


@dataclass(eq=False)
class Row:
    """Characters of one size on one baseline; a script is a row of its own."""

    letters: list[Letter]
    baseline: float
    size: float

    def place(self, letter: Letter) -> tuple[float, float, float]:
        box = letter.box
        return (self.baseline - box.y0) / self.size, (self.baseline - box.y1) / self.size, box.width / self.size

    def reading(self, letter: Letter) -> Reading:
        return letter.reading.placed(*self.place(letter), tolerance=PLACE_TOLERANCE_PX / self.size, floor=1e-4)

    def gap_to(self, letter: Letter) -> float:
        return min(-each.box.x_overlap(letter.box) for each in self.letters) / self.size


class Setter:
    """Hands out each letter to at most one row."""

    def __init__(self, letters: list[Letter]) -> None:
        self._letters = sorted(letters, key=lambda each: each.box.centre[1])
        self._heights = [each.box.centre[1] for each in self._letters]
        self.taken: set[Letter] = set()
        self.rows: list[Row] = []

    def start_rows(self, seeds: list[Letter], heights: list[float]) -> None:
        """The surest and largest go first, so that they settle the case of the others."""
        for seed in sorted(seeds, key=lambda each: (_tier(each, heights), -each.box.height)):
            if seed not in self.taken:
                self.add_row(Row([seed], *seed.implied(_likeliest(seed))))

    def add_row(self, row: Row) -> None:
        self.taken.update(row.letters)
        self.rows.append(row)
        band = self.between(row.baseline - 0.85 * row.size, row.baseline + 0.2 * row.size)
        middle = row.letters[0].box.centre[0]
        for letter in sorted(band, key=lambda each: abs(each.box.centre[0] - middle)):
            if letter not in self.taken and row.gap_to(letter) < MAX_GAP_EM and _belongs(row, letter):
                row.letters.append(letter)
                self.taken.add(letter)
                if len(row.letters) in (3, 6, 12):
                    _refit(row)
        _refit(row)

    def between(self, top: float, bottom: float) -> list[Letter]:
        return self._letters[bisect_left(self._heights, top) : bisect_right(self._heights, bottom)]

    def add_marks(self) -> None:
        """Hyphens, stops, equals signs, primes and charges, which only their place tells from bonds and dirt."""
        for row in self.rows[:]:
            band = self.between(row.baseline - 1.1 * row.size, row.baseline + 0.25 * row.size)
            band = [each for each in band if row.gap_to(each) < MAX_GAP_EM]
            for mark in band:
                if mark in self.taken or (mark.blob.extent > 0.75 * row.size and not is_slash(row, mark)):
                    continue
                text = [each for each in band if each in self.taken]
                if _is_punctuation(row, mark, text):
                    row.letters.append(mark)
                    self.taken.add(mark)
                elif _is_raised_minus(row, mark, text):
                    size = SCRIPT_SIZE * row.size
                    self.rows.append(Row([mark], mark.box.centre[1] + metrics("−").top * size, size))
                    self.taken.add(mark)


def _tier(letter: Letter, heights: list[float]) -> int:
    full = any(abs(letter.box.height / height - 1) < 0.12 for height in heights[:1])
    if letter.chance < SURE or not letter.text.isalnum() or letter.text in STICKS:
        return 2
    return int(letter.text in TWO_SIZED and not full)


def _likeliest(seed: Letter) -> str:
    """Alone, a letter whose cases look alike is a capital."""
    text = next((text for text, _ in seed.reading.candidates if text.isalnum() or text in "()[]+%*⊕⊖®±"), "O")
    return text.upper() if text in "cosvwxzpu" else text


def _belongs(row: Row, letter: Letter) -> bool:
    top, bottom, width = row.place(letter)
    if letter.plain:
        upright = abs(letter.blob.axis.way[0]) < (0.3 if any(each.reading.italic for each in row.letters) else 0.12)
        return upright and abs(bottom) < 0.08 and 0.6 < top < 0.84 and row.gap_to(letter) < MAX_STEM_GAP_EM
    if letter.chance_of("ij") > LIKELY:
        return -0.3 < bottom < 0.08 and 0.55 < top < 0.9 and row.gap_to(letter) < 0.5
    if letter.reading.chance_in_place(top, bottom, width) < MIN_FIT or letter.chance < 0.1:
        return False
    return (letter.chance > LIKELY and letter.text not in STICKS) or row.gap_to(letter) < 0.5


def _refit(row: Row) -> None:
    texts = [(letter, row.reading(letter).text) for letter in row.letters] if len(row.letters) > 1 else []
    estimates = [letter.implied(text) for letter, text in texts if text.isalnum()]
    if estimates:
        row.baseline = median(baseline for baseline, _ in estimates)
        row.size = median(size for _, size in estimates)


def _beside(mark: Letter, text: list[Letter], size: float, reach: float) -> tuple[Letter | None, Letter | None]:
    """The letters just before and just after it."""
    near = [each for each in text if -each.box.x_overlap(mark.box) < reach * size]
    before = [each for each in near if each.box.centre[0] < mark.box.centre[0]]
    after = [each for each in near if each.box.centre[0] > mark.box.centre[0]]
    return max(before, key=lambda each: each.box.x1, default=None), min(
        after, key=lambda each: each.box.x0, default=None
    )


def is_slash(row: Row, mark: Letter) -> bool:
    """An italic l leans too, but less, and among letters that lean."""
    (top, bottom, _), (dx, dy) = row.place(mark), mark.blob.axis.way
    leans = mark.plain and dx * dy < 0 and 0.22 < abs(dx) < 0.45 and 0.6 < top < 0.9 and -0.25 < bottom < 0.08
    return leans and not any(each.reading.italic for each in row.letters if not each.plain)


def _is_punctuation(row: Row, mark: Letter, text: list[Letter]) -> bool:
    top, bottom, width = row.place(mark)
    before, after = _beside(mark, text, row.size, MAX_MARK_GAP_EM)
    if mark.text == "=":
        left = _beside(mark, text, row.size, MAX_GAP_EM)[0]
        bonded = left is not None and left.text in "CcHN" and left.box.height > 0.6 * row.size
        return not before and not after and not bonded and 0.15 < (top + bottom) / 2 < 0.5
    if is_slash(row, mark):
        return before is not None and after is not None
    if before not in row.letters and after not in row.letters and not (before and width < 0.25):
        return False
    if width > 2 * (top - bottom) - 1 / row.size and width > 0.17:
        between_atoms = all(each and each.text.isupper() for each in (before, after)) and width > 0.36
        numbers = before is not None and before.text.isdigit() and before in row.letters
        short = width < (0.62 if numbers else MAX_HYPHEN_EM)
        return short and 0.12 < (top + bottom) / 2 < 0.36 and bool(before and after) and not between_atoms
    if before is None or width > 0.25 or mark.blob.area < (0.07 * row.size) ** 2:
        return False
    if mark.text in ":;":
        return bottom < 0.08 and top < 0.6
    prime = bottom > 0.36 and 0.6 < top < 0.85 and 0.14 < top - bottom < 0.38 and abs(mark.blob.axis.way[0]) < 0.45
    stop = -0.25 < bottom < 0.06 and 0.04 < top < 0.22 and (after is not None or not before.text.isupper())
    return stop or (prime and (before.text in "RXYrZ" or before.text.isdigit()))


def _is_raised_minus(row: Row, mark: Letter, text: list[Letter]) -> bool:
    top, bottom, width = row.place(mark)
    level = mark.plain and abs(mark.blob.axis.way[1]) < 0.12 and width > 1.9 * (top - bottom)
    before, after = _beside(mark, text, row.size, MAX_MARK_GAP_EM)
    return level and 0.14 < width < 0.55 and 0.5 < bottom < 1.0 and (before in row.letters or after in row.letters)
