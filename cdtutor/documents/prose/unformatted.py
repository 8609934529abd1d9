"""MathML as one line of plain text."""

import html
import re
from xml.etree.ElementTree import Element, fromstring

_UNSEEN = re.compile("[\u2061-\u2064\u200b\ufe00-\ufe0f]")
_ACCENTS = str.maketrans("ˆ˜¯\u0332˙¨→", "\u0302\u0303\u0304\u0305\u0307\u0308\u20d7")
_RELATIONS = "=≠≈≡<>≤≥→⇒⟹⇔⟺∈⊂⊆"


def unformatted(mathml: str) -> str:
    named = re.sub(r"&(?!lt;|gt;|amp;|quot;)\w+;", lambda entity: html.unescape(entity[0]), mathml)
    text = " ".join(_UNSEEN.sub("", _text(fromstring(named))).split())
    return re.sub(r" (?=[,;)\]⟩])", "", text)


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below] if element.get("linethickness") == "0":
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"({_unit(above)}/{_unit(below)})"
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mroot", [radicand, index]:
            return f"{_unit(radicand)}^(1/{_unit(index)})"
        case "mover" | "munder", [base, mark] if "true" in (element.get("accent"), element.get("accentunder")):
            return _unit(base) + (mark.translate(_ACCENTS) if element.tag == "mover" else mark)
        case "msub" | "munder", [base, below]:
            return f"{base.rstrip()}_{_script(below)} "
        case "msup" | "mover", [base, above]:
            return base.rstrip() + _raised(above)
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base.rstrip()}_{_script(below)}{_raised(above)} "
        case "mtable", _:
            return "; ".join(part.strip() for part in parts)
        case "mtr", _:
            return re.sub(f",(?= +[{_RELATIONS}])", "", ", ".join(part.rstrip(", ") for part in parts))
        case "mspace" | "mphantom", _:
            return " " * bool(parts or element.get("width"))
    text = element.text or "".join(parts)
    is_binary = text in ("+", "−") and "lspace" not in element.attrib
    if element.tag == "mo" and (is_binary or (text and text in _RELATIONS)):
        return f" {text} "
    return f"{text} " if text in (",", "\u2061") else text


def _raised(above: str) -> str:
    return above if not above.strip("′″‴ ") else f"^{_script(above)} "


def _script(text: str) -> str:
    return text if text.isalpha() else _unit(re.sub(" ([+−=]) ", r"\1", text))


def _unit(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r".|[0-9]+|.[_^]\w|\([^()]*\)", text) else f"({text})"
