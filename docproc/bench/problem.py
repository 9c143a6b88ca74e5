"""The problem format: one of these on each line of a JSON Lines file."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from docproc.bench.options import listed_options

MAX_CHOICES = 26
ORIGINAL = "original"
"""In place of a variant's name."""

_NOTHING = re.compile(r"\s*")


def _number_as_text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) else value


Text = Annotated[str, BeforeValidator(_number_as_text)]
Name = Annotated[str, BeforeValidator(_number_as_text), StringConstraints(pattern=r"^\w[\w .()/-]{0,199}$")]
Marks = Annotated[float, Field(allow_inf_nan=False)]
Tolerance = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Strict(BaseModel):
    """A misspelt field is an error, since ignoring it would change scores unseen."""

    model_config = ConfigDict(extra="forbid")


class Picture(Strict):
    """An image file, or a figure or table of an ingested paper."""

    file: str | None = None
    paper: str | None = None
    item: str | None = None
    description: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.file) == bool(self.paper) or bool(self.paper) != bool(self.item):
            raise ValueError("give either file, or paper and item")
        return self


class Pdf(Strict):
    file: str
    pages: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value


class Material(Strict):
    """What the solver may see."""

    text: str = ""
    images: list[Picture] = []
    pdf: Pdf | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class Example(Strict):
    """A solved problem that is shown first."""

    text: str = ""
    images: list[Picture] = []
    answer: Text


class Answer(Strict):
    """A formal answer. `kind` names its grader."""

    kind: str
    value: Text | list[Text] | list[list[Text]]
    names: list[str] = []
    tolerance: Tolerance | None = None
    absolute_tolerance: Tolerance | None = None
    unit_optional: bool = False
    any_unit: bool = False
    stereo: bool = True
    of: str = "text"
    columns: list[str] = []
    index: list[str] = []
    fields: list[str | list[str]] = []
    aliases: dict[str, str] = {}


class Point(Strict):
    """With an `answer`, a rule grades it and the solver is asked for it by `name`. Else a judge reads `text`."""

    text: str = ""
    marks: Marks = 1.0
    name: Name | None = None
    answer: Answer | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.answer and (not self.name or self.marks <= 0):
            raise ValueError("a point with an answer needs a name, and marks above 0")
        if not self.answer and (_NOTHING.fullmatch(self.text) or not self.marks):
            raise ValueError("a point without an answer needs a text for the judge, and marks other than 0")
        return self


class Part(Material):
    id: Name
    choices: list[Text] = Field(default=[], max_length=MAX_CHOICES)
    marks: Marks | None = Field(default=None, gt=0)
    answer: Answer | None = None
    rubric: list[Point] = []
    rubric_images: list[Picture] = []
    solution: str | None = None
    tags: list[str] = []
    metric: str | None = None
    """The name by which --grader replaces its grading. By default, its answer's kind."""
    published: str | None = None
    """The rule by which a benchmark's authors score it."""

    @model_validator(mode="after")
    def _gradable(self) -> Self:
        if bool(self.answer) == bool(self.rubric):
            raise ValueError("give either an answer or a rubric")
        to_win = sum(max(point.marks, 0) for point in self.points)
        if not to_win or to_win < self.full_marks - 1e-9:
            raise ValueError(f"the rubric's points add up to {to_win:g}, so full marks cannot be won")
        names = [point.name.lower() for point in self.rubric if point.name]
        if len(set(names)) < len(names):
            raise ValueError("two rubric points have the same name")
        return self

    @property
    def points(self) -> list[Point]:
        """A plain answer is a rubric of one point."""
        return self.rubric or [Point.model_construct(marks=self.marks or 1.0, answer=self.answer)]

    @property
    def full_marks(self) -> float:
        return self.marks or sum(max(point.marks, 0) for point in self.points)

    @property
    def options(self) -> list[str]:
        """Its `choices`, or those that its text lists."""
        is_choice = any(point.answer and point.answer.kind == "choice" for point in self.points)
        return self.choices or (listed_options(self.text) if is_choice else [])

    @property
    def printed_choices(self) -> str:
        return "\n".join(f"{letter}. {choice}" for letter, choice in zip(ascii_uppercase, self.choices, strict=False))

    def label_of(self, point: Point) -> str:
        """What the solver's line for this point is called."""
        return f"{self.id}, {point.name}" if point.name else self.id


class Problem(Strict):
    id: Name
    instruction: str = ""
    examples: list[Example] = []
    header: Material = Material()
    parts: list[Part] = Field(min_length=1)
    tags: list[str] = []
    task: str | None = None
    group: str | None = None
    verbatim: bool = False
    """Whether its own words say how to answer, so that none are added."""
    variant: Name | None = None
    variant_of: Name | None = None
    origin: str = Field(default="", exclude=True)
    """Where it was loaded from, for messages."""

    @model_validator(mode="after")
    def _distinct_parts(self) -> Self:
        if len({part.id.lower() for part in self.parts}) < len(self.parts):
            raise ValueError("two parts have the same id")
        if self.verbatim and (len(self.parts) > 1 or sum(bool(point.answer) for point in self.parts[0].points) > 1):
            raise ValueError("a verbatim problem has one part, with at most one formal answer")
        if bool(self.variant) != bool(self.variant_of):
            raise ValueError("give both variant and variant_of, or neither")
        return self

    @property
    def original(self) -> str:
        return self.variant_of or self.id

    @property
    def kinds(self) -> set[str]:
        return {point.answer.kind for part in self.parts for point in part.points if point.answer}

    def as_variant(self, name: str) -> "Problem":
        return self.model_copy(update={"id": f"{self.id}/{name}", "variant": name, "variant_of": self.id})

    def tags_of(self, part: Part) -> list[str]:
        return list(dict.fromkeys([*filter(None, [self.task]), *self.tags, *part.tags]))

    def materials(self) -> Iterator[tuple[str, Material]]:
        """Each with the name of its field."""
        yield "header", self.header
        yield from ((f"parts[{index}]", part) for index, part in enumerate(self.parts))

    def pictures(self, private: bool = False) -> Iterator[tuple[str, Picture]]:
        """Each with the name of its field. Rubric images are included only if `private`."""
        for number, example in enumerate(self.examples):
            yield from ((f"examples[{number}].images[{n}]", image) for n, image in enumerate(example.images))
        for field, material in self.materials():
            yield from ((f"{field}.images[{index}]", image) for index, image in enumerate(material.images))
            if private and isinstance(material, Part):
                yield from ((f"{field}.rubric_images[{n}]", image) for n, image in enumerate(material.rubric_images))
