"""What holds of every catalogue."""

import pickle
import re

import pytest

from cdtutor import InputError, Problem, render, solve
from cdtutor.wording import TEMPLATES, catalogue

# These two hold lists of words for the program, and no sentences.
TOPICS = sorted({file.stem for file in (TEMPLATES / "wording/zh").iterdir()} - {"reading", "opposites"})
HAN = "[\u4e00-\u9fff]"
# What is to be typed keeps its own punctuation: (3, 1.5), [1, 1], f(x, y), "x, y". A link keeps its spaces.
TYPED = re.compile(rf'(?!\(\{{)[(\[](?:(?!{HAN})[^()])*[)\]]|"[^"]*"| ?\{{address\}} ?')
FAULTS = {
    "half-width punctuation": rf"(?:{HAN}|[）”]) ?(?:[,;:?!()]|\.(?![\w/]))|[,;:?!()] ?(?:{HAN}|[（“])|\}}[,;:?!.]$",
    "a list without 、": r"\}(?:[,;] ?|，)\{\w+\}(?: ?[，。：]|$)",
    "a space beside full-width punctuation": "[，。；：、？！（] | [，。；：、？！）]",
}


def faults(sentence):
    return [name for name, pattern in FAULTS.items() if re.search(pattern, TYPED.sub("x", sentence))]


@pytest.mark.parametrize("topic", TOPICS)
def test_chinese_has_full_width_punctuation(topic):
    assert {key: found for key, text in catalogue("zh", topic).items() if (found := faults(text))} == {}


@pytest.mark.parametrize("sentence", ["错误: {a}", "先求导,再求解", "第 1 轮(共 2 轮)", "取 {a}, {b}。", "完成."])
def test_the_faults_are_seen(sentence):
    assert faults(sentence)


def test_a_list_in_a_message_has_the_languages_comma():
    with pytest.raises(InputError) as caught:
        Problem.parse("x^2+y^2+z^2", start=[1, 1])
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert "x、y、z" in error.message("zh") and error.message("zh").startswith("start：")
        assert "x, y, z" in error.message("en") and error.message("en").startswith("start: ")


def test_a_chinese_solution_has_the_textbooks_words():
    text = render(solve(Problem.parse("x^2+xy+y^2", start=[1, 2])), "text", lang="zh")
    assert "沿 x、y 作" in text and "收敛比为 1/4" in text
    assert not re.search(rf"{HAN}[,;:.]|[,;:] ?{HAN}", text)
