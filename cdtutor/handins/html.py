"""A web page, such as a course site's online text."""

import re

from bs4 import BeautifulSoup, Tag

from cdtutor.errors import InputError
from cdtutor.handins import richtext
from cdtutor.handins.blocks import Block
from cdtutor.handins.limits import check_markup

_MOST_TAGS = 100_000
_EMBEDDED = re.compile(r";base64,[A-Za-z0-9+/=\s]+")
_WITHDRAWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_SHIFTED = re.compile(r"vertical-align\s*:\s*(su[bp])")  # as in text that is pasted from Google Docs


def read(source: str) -> list[Block]:
    if source.count("<") > _MOST_TAGS:
        raise InputError("handins:too-many-tags", limit=_MOST_TAGS)
    check_markup(source := _EMBEDDED.sub(",", source))
    page = BeautifulSoup(source, "html.parser")
    for tag in page.find_all(_is_unseen):
        tag.extract()
    for tag in page.find_all("span", style=_SHIFTED):
        tag.name = _SHIFTED.findall(str(tag["style"]))[-1]
    for tag in page.find_all(["img", "script"]):
        if latex := _formula(tag):
            tag.replace_with(rf"\({latex}\)")
    return richtext.read(page.encode(), "html+tex_math_dollars+tex_math_single_backslash", "HTML")


def _is_unseen(tag: Tag) -> bool:
    is_prompt = any("prompt" in name.lower() for name in tag.get_attribute_list("class"))  # a notebook's "In [1]:"
    return is_prompt or tag.has_attr("hidden") or _WITHDRAWN.search(str(tag.get("style"))) is not None


def _formula(tag: Tag) -> str:
    """Canvas and Moodle show a formula as a picture, and MathJax as a script. Each keeps its LaTeX."""
    if tag.name == "script":
        return str(tag.string or "") if str(tag.get("type")).startswith("math/tex") else ""
    if {"equation_image", "texrender"} & set(tag.get_attribute_list("class")):
        return str(tag.get("data-equation-content") or tag.get("alt") or "").removeprefix("LaTeX: ")
    return ""
