import csv
import io
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from docproc.document.markup import escape
from docproc.export.text import as_html, as_inline_markdown, as_markdown
from docproc.spreadsheet import csv_bytes, inert

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SYNTAX = [*"\\`*_[]()#+-=.!|~<>&:1a ", "&amp;", "<script>", "---", "](x)", "[a]: b", "<i>"]
awkward_text = st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=8).map("".join).filter(str.strip)


class Shown(HTMLParser):
    """What a browser would make of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@given(awkward_text)
@example("[Ru(bpy)3](PF6)2")
@example("1. *a* ![x](y) #")
@example("- - -")
@example("#")
def test_text_stays_text(text):
    marked = escape(text)
    for html, tags in (
        (MARKDOWN.render(as_markdown(marked)), ["p"]),
        (MARKDOWN.render(f"## {as_inline_markdown(marked)}"), ["h2"]),
        (as_html(marked), []),
    ):
        shown = Shown(html)
        assert (shown.tags, shown.text.split()) == (tags, text.split())


def test_ordinary_text_is_left_readable():
    text = "−5 °C [1,2], H<sub>2</sub>O, <i>p</i> &lt; 0.05, gene_name"
    assert as_markdown(text) == as_html(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "-2+3", "-OMe"])
def test_a_formula_stays_text(text):
    assert inert(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-1.5", "+3", "-1e-5", "-12%", "-1,200", "-", "−5", "a=b", ""])
def test_a_number_stays_a_number(text):
    assert inert(text) == text


def test_csv_is_marked_as_utf8():
    data = csv_bytes([["µ, g", -1, None]])
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [["µ, g", "-1", ""]]
