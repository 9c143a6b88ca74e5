"""Which of the recogniser's classes a character may look like in a font that is mapped correctly."""

import unicodedata

from docproc.sketch.recognise import UNKNOWN

# The first of each group, then the classes that it is commonly drawn like.
_DRAWN_LIKE = """
    0oO○ 1lI|ι lI|1ι/ Il|1ι/ |lI o0O○° O0o○ vν νv uυ υu yγ γy pρ ρp xχ× χxX kκ κk wω ωw nη ιi εe∈ ∈ε
    ΔΔ△ ∆Δ△ ∑Σ ∏Π ∇▽ ßβ ×xX ∗* ⁎* *★ ⩽≤ ⩾≥ ⇄⇌ /lI′ ∕/ ⁄/ ⟨(< ⟩)> 〈⟨(< 〉⟩)> <⟨ >⟩ ‹<⟨ ›>⟩ «≪ »≫ ©®@ ®© @©
    ØøΦ⊗Θθ ∅øΦ ÅÅ ıιIl1 ⇒→ →⇒ ≈≃≅ ≃≅≈ ≅≃≈ ^Λ ♦◆ ◊◇ ►▶ ◄◀ √✓ ✓√ ∞∝ ∝∞ ÐD ΘθO θΘ ΦφΨ φΦ Ψψ ψΨ Ππ πΠ ‖∥
    ¸, -~∼˜
"""
_ALIKE = (
    "-‐‑‒–—―−_¯\u00ad‾⎯─",
    ".·•●■∙⋅▪˙",
    ",’‘'′´`ʹʼ‚",
    '"“”″˝„¨',
    "°◦∘˚ºo○O",
    "~∼˜",
    "^ˆ",
    "˘ˇ",
)
_GREEK_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo", strict=True))

_LIKENESSES: dict[str, set[str]] = {}
for _group in _DRAWN_LIKE.split():
    _LIKENESSES.setdefault(_group[0], set()).update(_group)
for _group in _ALIKE:
    for _member in _group:
        _LIKENESSES.setdefault(_member, set()).update(_group)

SYMBOL_ENCODING = dict(zip("abcdefghiklmnpqrstuwxyzDFGLPQSWXY", "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ", strict=True))
"""The Greek letters that Symbol and its imitators keep under Latin codes."""


def likenesses(character: str) -> set[str]:
    """Small capitals count as their letters, and a letter with an accent as any such letter."""
    folded = unicodedata.normalize("NFKC", character)
    forms = {character, folded, _GREEK_LIKE_LATIN.get(folded, folded)}
    if folded.isascii():
        forms.add(folded.swapcase())
    elif character.isalpha() and unicodedata.name(character, "").startswith("LATIN"):
        forms |= {UNKNOWN, *("Åäöüéáíóåçñ" if len(unicodedata.normalize("NFD", character)) > 1 else "")}
    return forms.union(*(_LIKENESSES.get(form, ()) for form in forms))
