"""The text format: Unicode with <sub>, <sup>, <i> and <b> as its only markup, and `<` and `&` escaped."""

import re

TAG = re.compile(r"</?(?:sub|sup|i|b)>")
_EMPHASIS = re.compile(r"</?[ib]>")
_SCRIPT = re.compile(r"<(su[bp])>(.*?)</\1>")
_SCRIPT_FORMS = {
    "sup": dict(
        zip(
            "0123456789+-−–=(), abcdefghijklmnoprstuvwxyz*†‡§¶#",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾, ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ*†‡§¶#",
            strict=True,
        )
    ),
    "sub": dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True)),
}


def escape(text: str) -> str:
    """Plain text as marked-up text."""
    return text.replace("&", "&amp;").replace("<", "&lt;")


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&amp;", "&")


def plain(marked: str) -> str:
    """Marked-up text as plain text. Scripts are flattened, so this is for matching, never for reading numbers."""
    return unescape(TAG.sub("", marked))


def without_emphasis(marked: str) -> str:
    """Drop bold and italics, and keep scripts."""
    return re.sub(r"</(su[bp])><\1>", "", _EMPHASIS.sub("", marked))


def flat_text(marked: str) -> str:
    """Text without tags that still tells 10³ from 103: Unicode scripts where they exist, else ^{…} and _{…}."""

    def flatten(match: re.Match[str]) -> str:
        forms = _SCRIPT_FORMS[match[1]]
        if all(character in forms for character in match[2]):
            return "".join(forms[character] for character in match[2])
        return f"{'^' if match[1] == 'sup' else '_'}{{{match[2]}}}"

    return unescape(_SCRIPT.sub(flatten, without_emphasis(marked)))


def flat_or_none(marked: str | None) -> str | None:
    return flat_text(marked) if marked else None


def level_text(marked: str) -> str:
    """As `flat_text`, with subscripts level, so that a filter for IC50 finds it."""
    return flat_text(marked.replace("<sub>", "").replace("</sub>", ""))
