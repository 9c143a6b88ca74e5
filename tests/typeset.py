"""A small typesetter that writes real PDF pages, operator by operator."""

import re

import pymupdf

from docproc.options import Options
from docproc.pdf import open_pdf
from docproc.pipeline.read import read_document

WIDTH, HEIGHT = 595, 842
COLUMNS = (50, 310)
COLUMN_WIDTH = 235
FONTS = {"": "tiro", "b": "tibo", "i": "tiit", "sans": "helv"}
_FACES = {style: pymupdf.Font(name) for style, name in FONTS.items()}

SENTENCES = (
    "The mixture was stirred for several hours before the solvent was removed under reduced pressure.",
    "Longer reaction times gave no further product, and a lower temperature slowed the conversion markedly.",
    "We therefore kept these conditions for every substrate that is described in the following sections.",
    "All samples were measured three times on different days, and the mean of the runs is reported here.",
)


def prose(opening, sentences=4):
    """A paragraph that can be recognised by its first word."""
    return f"{opening} comes first. " + " ".join(SENTENCES[index % 4] for index in range(sentences))


def width_of(text, size, style=""):
    return _FACES[style].text_length(text, size)


def wrap(text, width, size, indent=0):
    lines = [""]
    for word in text.split():
        if width_of(f"{lines[-1]} {word}", size) > width - (indent if len(lines) == 1 else 0):
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


class Sheet:
    """Coordinates are from the top left, as docproc reports them."""

    def __init__(self):
        self.operators = []
        self.pictures = []
        self.rotation = 0

    def raw(self, operators):
        self.operators.append(operators)
        return self

    def text(self, x, y, text, size=10, style="", state="", matrix="1 0 0 1"):
        data = re.sub(r"([()\\])", r"\\\1", text)
        return self.raw(f"q BT /{FONTS[style]} {size} Tf {state} {matrix} {x} {HEIGHT - y} Tm ({data}) Tj ET Q")

    def lines(self, x, y, lines, size=10, indent=0, width=COLUMN_WIDTH, last_is_full=False, pitch=1.2):
        """Justified. Returns the baseline after the last one."""
        for index, line in enumerate(lines):
            inset = indent if index == 0 else 0
            slack = width - inset - width_of(line, size)
            full = index < len(lines) - 1 or last_is_full
            self.text(x + inset, y, line, size, state=f"{slack / max(1, line.count(' ')) if full else 0:.3f} Tw")
            y += pitch * size
        return y

    def paragraph(self, x, y, text, size=10, indent=12, width=COLUMN_WIDTH, pitch=1.2):
        return self.lines(x, y, wrap(text, width, size, indent), size, indent, width, pitch=pitch)

    def rectangle(self, x0, y0, x1, y1, paint="f", colour="0 0 0"):
        return self.raw(f"q {colour} rg {x0} {HEIGHT - y1} {x1 - x0} {y1 - y0} re {paint} Q")

    def drawing(self, x0, y0, x1, y1):
        """A zigzag in a box, which is neither a table, a chart nor a molecule."""
        steps = [f"{x0 + (x1 - x0) * i / 20} {HEIGHT - (y0, y1)[i % 2]} {'l' if i else 'm'}" for i in range(21)]
        return self.raw(f"q 0.5 w {' '.join(steps)} S Q")

    def picture(self, box, data):
        self.pictures.append((box, data))
        return self


def pdf_of(*sheets, **metadata):
    document = pymupdf.open()
    for sheet in sheets:
        page = document.new_page(width=WIDTH, height=HEIGHT)
        for name in FONTS.values():
            page.insert_font(name)
        stream = document.get_new_xref()
        document.update_object(stream, "<<>>")
        document.update_stream(stream, "\n".join(sheet.operators).encode("latin-1"))
        page.set_contents(stream)
        for box, data in sheet.pictures:
            page.insert_image(box, stream=data, keep_proportion=False)
        page.set_rotation(sheet.rotation)
    document.set_metadata(metadata)
    return document.tobytes()


def sketch_of(sheet):
    with open_pdf(pdf_of(sheet), "sheet.pdf") as pdf:
        return pdf.sketch(1)


def read(*sheets):
    return read_document(pdf_of(*sheets), "sheets.pdf", Options(only=frozenset({"text", "tables", "figures"})))


def texts(document, kind):
    return [block.text for block in document.blocks if block.kind == kind]
