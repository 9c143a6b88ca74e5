"""Multiple choice, and yes or no."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from docproc.bench.graders.cleaning import same_words, typed
from docproc.bench.problem import Answer

INLINE_LETTERS = "ABCDEFGH"
"""For a part whose options are in its text."""

_LEAD = re.compile(
    r"(?i)^(?:i (?:would )?(?:choose|pick|select|think it is) |it is |it's )?(?:the )?(?:correct |right |best )?"
    r"(?:(?:answer|option|choice|letter)s?(?: is| are)?:? )*"
)
_LETTER = r"[(\[]?[A-Za-z][)\]]?"
_ARTICLE = r"a (?!and\b|are\b|or\b|because\b|since\b)[a-z]{2}"
_LETTERS = re.compile(rf"{_LETTER}(?:(?:\s?[,;&+]\s?|,? and | )(?!{_ARTICLE}){_LETTER})*(?![\w'])")
_TRUTHS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def _by_text(text: str, options: Sequence[str]) -> set[str]:
    """Case decides only between options that differ in nothing else, such as mM and MM."""
    lettered = list(zip(ascii_uppercase, options, strict=False)) if text else []
    exact = {letter for letter, option in lettered if typed(option) == text}
    return exact or {letter for letter, option in lettered if same_words(option, text)}


def _by_letter(text: str, allowed: str, options: Sequence[str]) -> set[str]:
    if re.fullmatch(f"[{allowed}]+", text) and not _by_text(text, options):
        return set(text)
    match = _LETTERS.match(text)
    if not match:
        return set()
    rest = text[match.end() :]
    letters = {letter.upper() for letter in re.findall(r"\b[A-Za-z]\b", match[0])}
    hedged = re.match(rf"(?i)[\s,]*(?:or|/|and/or)\s?(?:maybe |possibly )?{_LETTER}(?!\w)", rest)
    denied = re.match(r"(?i) (?:is|are) (?:not|wrong|incorrect|false)\b", rest)
    listing = {letter.upper() for letter in re.findall(rf"(?:^|\s)\(?([{allowed}])[.)]\s", rest)} - letters
    named = _by_text(rest.strip(" .:-,)"), options) or _by_text(rest.strip(" .:-,")[1:-1], options)
    # "A catalyst is needed" opens with a word, not with an option.
    is_word = re.match(r" (?!is\b|are\b|because\b|since\b)\w", rest) and match[0] in ("A", "a", "I") and not named
    if hedged or denied or listing or is_word or (named and not named & letters):
        return set()
    return letters if letters <= set(allowed) else set()


def chosen(given: str, options: Sequence[str]) -> set[str]:
    """Empty for a reply that hedges, or whose letter and option text disagree."""
    allowed = ascii_uppercase[: len(options)] or INLINE_LETTERS
    text = _LEAD.sub("", typed(given))
    is_marker = re.fullmatch(r"\(?[A-Za-z][.)]?", text)
    if not is_marker and len(named := _by_text(text, options)) == 1:
        return named
    if letters := _by_letter(text, allowed, options) or _by_text(text, options):
        return letters
    mentioned = {
        (first or second).upper()
        for first, second in re.findall(rf"(?i)\b(?:option|choice) \(?([{allowed}])\b|(?<!\w)\(([{allowed}])\)", text)
    }
    doubted = re.search(r"(?i)\b(?:not|or|incorrect|wrong|false|except)\b|n't", text) or _LETTERS.match(text)
    return mentioned if len(mentioned) == 1 and not doubted else set()


def key_letters(key: Answer, options: Sequence[str]) -> set[str]:
    return chosen(key.value if isinstance(key.value, str) else ", ".join(map(str, key.value)), options)


def score_choice(key: Answer, given: str, options: Sequence[str]) -> float:
    """Of two options with the same text, either will do."""
    if not (wanted := key_letters(key, options)):
        raise ValueError(f"{key.value!r} is not among the options")
    texts = {letter: option.strip() for letter, option in zip(ascii_uppercase, options, strict=False)}
    first, second = ({texts.get(letter) or (letter,) for letter in each} for each in (chosen(given, options), wanted))
    return float(first == second)


def _truth(text: str) -> bool | None:
    text = _LEAD.sub("", typed(text)).lower()
    words = re.findall(r"[a-z]+", text)
    if not words or re.match(
        r"\W*\w+(?:\W+(?:or|and)\W+|\s?/\s?)(?:yes|no|true|false)\b|\W*n\s?/\s?a\b|no (?:idea|way to|answer)", text
    ):
        return None
    return _TRUTHS.get(words[0]) if len(words[0]) > 1 or len(words) == 1 else None


def same_truth(key: Answer, given: str) -> bool:
    wanted = _truth(str(key.value))
    return wanted is not None and _truth(given) is wanted
