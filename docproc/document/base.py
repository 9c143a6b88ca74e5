"""What all items of a Document share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from docproc.errors import UsageError
from docproc.geometry import Box

BBox = Annotated[Box, AfterValidator(Box.rounded)]
"""[x0, y0, x1, y1] in points from the top left of the page as displayed; pixels for an image file."""

SURE_CONFIDENCE = 0.9
"""An item below this is to be checked against the page."""

PageNumber = Annotated[int, Field(ge=1)]
Confidence = Annotated[float, Field(ge=0, le=1), AfterValidator(lambda value: round(value, 3))]


class Place(BaseModel):
    page: PageNumber
    bbox: BBox


class Item(BaseModel):
    """Something read from the pages. `page` and `bbox` are where it starts."""

    id: str = ""
    page: PageNumber
    bbox: BBox
    regions: list[Place] = Field(default=[], description="All its places, for an item that continues; else empty.")
    producer: str = Field(default="native", description="What read it.")

    @property
    def places(self) -> list[Place]:
        return self.regions or [Place(page=self.page, bbox=self.bbox)]


class Reading(Item):
    """An item that can be misread."""

    confidence: Confidence = 1.0
    doubts: list[str] = Field(default=[], description="Why the confidence is not higher.")


def import_pandas() -> Any:
    try:
        import pandas
    except ImportError:
        raise UsageError("to_pandas needs pandas: pip install pandas") from None
    return pandas
