"""Sequences, concentrations and temperatures as people write them. Each raises ValueError."""

import re
import unicodedata
from functools import lru_cache

from g4annot.sequence.alphabet import AMBIGUITY_CODES
from g4annot.settings.scan import MAX_CATION_MM
from g4annot.tm.measurements import ABOVE, BELOW, EXACT

MAX_TYPED = 100_000

_PRIME = "['`\u2018\u2019\u2032\u0301]"
_DASH = "[-\u2010-\u2015\u2212]"
_OPENING = re.compile(rf"^([53])(?:{_PRIME}|(?={_DASH}))")
_CLOSING = re.compile(rf"(?:[53]{_PRIME}|(?<={_DASH})[53])$")
_WRAPPED = re.compile(r"([dr])(?=[(\[])|([DR])(?=[(\[].*[)\]]\d*$)")
_REPEAT = re.compile(r"[(\[]([A-Z]*)[)\]](\d*)|([A-Z])(\d+)")
_PLAIN = re.compile("[ACGT]+")
_TO_N = str.maketrans(AMBIGUITY_CODES.decode() + "U", "N" * len(AMBIGUITY_CODES) + "T")
_NUMBER = r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)"
_TO_MM = {"m": 1000, "mm": 1, "\u03bcm": 0.001, "um": 0.001}
_BOUNDS = {
    **dict.fromkeys(["", "=", "~", "\u2248", "exact"], EXACT),
    **dict.fromkeys([">", ">=", "\u2265", "above", "over"], ABOVE),
    **dict.fromkeys(["<", "<=", "\u2264", "below", "under"], BELOW),
}
_HEADINGS = {
    "sequence": r"((dna|oligo|oligonucleotide)?(sequences?|seq)(5to3|53)?)",
    "name": r"((oligo|sample|sequence|seq)?name)",
    "id": r"((oligo|sample|sequence|seq)?id)",
    "k_mm": r"(k|kcl|potassium)",
    "na_mm": r"(na|nacl|sodium)",
    "li_mm": r"(li|licl|lithium)",
    "nh4_mm": r"(nh4|nh4cl|ammonium)",
    "mg_mm": r"(mg|mg2|mgcl2|magnesium)",
    "tm_c": r"(measured)?(tm|meltingtemp(erature)?)(in)?(c|oc|degc|celsius)?",
    **{name: name for name in ("bound", "study", "method", "molecule", "usable", "buffer")},
}


def _tidy(text: str) -> str:
    """Without white space, and with subscripts and wide letters as plain ones."""
    return "".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


@lru_cache(1024)
def recognise_heading(heading: str) -> str | None:
    """`k_mm` for "K+ (mM)" or "KCl", and so on. A salt in another unit is `k_mm in m`."""
    plain = re.sub("[^a-z0-9\u03bc]", "", _tidy(heading).lower())
    if plain.startswith("fold") and re.match(r"fold($|[_ ])", heading.strip(), re.IGNORECASE):
        return "fold_" + (plain[4:] or "given")
    for name, pattern in _HEADINGS.items():
        if not name.endswith("_mm"):
            if re.fullmatch(pattern, plain):
                return name
        elif found := re.fullmatch(
            pattern + r"(?:conc|concentration)?(?:in)?([mu\u03bc]?m)?", plain
        ):
            return name if found[2] in (None, "mm") else f"{name} in {found[2]}"
    return None


def parse_sequence(typed: str) -> tuple[bytes, bool]:
    """Upper-case ACGTN, 5' to 3', and whether it was RNA."""
    if _PLAIN.fullmatch(typed) and len(typed) <= MAX_TYPED:
        return typed.encode(), False
    text = _tidy(typed).strip('"')
    opening = _OPENING.match(text)
    text = re.sub(_DASH, "", _CLOSING.sub("", _OPENING.sub("", text)))
    wrapped = _WRAPPED.match(text)
    text, expanded = re.sub(r"d(?=[(\[])", "", text[bool(wrapped) :]).upper(), 1
    while expanded and len(text) <= MAX_TYPED:
        text, expanded = _REPEAT.subn(_repeated, text, count=1)
    if len(text) > MAX_TYPED:
        raise ValueError(f"a sequence of over {MAX_TYPED:,} bases; scan it with `g4annot FILE`")
    rna = "U" in text or bool(wrapped and wrapped[0] in "rR")
    bases = text.translate(_TO_N)
    if not bases:
        raise ValueError("there is no sequence")
    stray = re.search("[^ACGTN]", bases)
    if stray or len(re.findall("[ACGTUN]", text)) <= len(text) / 2:
        cause = f"{stray[0]!r} is not a base" if stray else "it is not DNA"
        raise ValueError(f"cannot read {typed[:60]!r}: {cause}. Leave out labels and names")
    return bases.encode()[:: -1 if opening and opening[1] == "3" else 1], rna


def _repeated(match: re.Match[str]) -> str:
    unit = match[1] or match[3] or ""
    return unit * min(int((match[2] or match[4] or "1")[:9]), MAX_TYPED // (len(unit) or 1) + 1)


def _number(text: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"{text!r} is ambiguous; write it with a point, or with no comma")
    return float(text.replace(",", "."))


def parse_concentration(typed: str, unit: str = "mm") -> float | None:
    """In mM, or None for an empty cell. `unit` is the column's."""
    if not typed:
        return None
    match = re.fullmatch(_NUMBER + "([mu\u03bc]?m)?", _tidy(typed).lower())
    value = _number(match[1]) * _TO_MM[match[2] or unit] if match else -1
    if not 0 <= value <= MAX_CATION_MM:
        raise ValueError(f"{typed!r} is not a concentration of 0 to {MAX_CATION_MM} mM")
    return value


def parse_tm(typed: str) -> tuple[float, int]:
    """The value in °C, and whether it is a bound, as `>90` is."""
    text = re.sub(_DASH, "-", _tidy(typed).lower())
    error = r"(?:(?:\u00b1|\+/?-)[\d.,]+)?"
    match = re.fullmatch(rf"([^\d.,+-]*){_NUMBER}{error}[\u00b0o]?c?", text)
    if not match or match[1] not in _BOUNDS or not -20 <= _number(match[2]) <= 150:
        raise ValueError(f"{typed!r} is not a Tm in °C, such as 65.5, >90 or <10")
    return _number(match[2]), _BOUNDS[match[1]]


def parse_bound(typed: str) -> int:
    if typed.lower() not in _BOUNDS:
        raise ValueError(f"{typed!r} is not exact, above or below")
    return _BOUNDS[typed.lower()]
