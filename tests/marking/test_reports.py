"""What whole reports have shown, each in a small form."""

import pytest

from cdtutor import Problem, check, render, solve
from cdtutor.handins.blocks import Line, Paragraph, Place

PROBLEM = Problem.parse("x1^2+2x2^2-4x1-2x1x2", start=[1, 1], rounds=1)


def test_a_general_formula_with_indices_does_not_break_its_fraction():
    line = "$α_{1}^{(1)} = arg min_{α} f(x^{(0)} + αe_{1}) = "
    line += r"-\frac{2ax_{1}^{(0)} + cx_{2}^{(0)} + d}{2a} = -\frac{2 - 2 - 4}{2} = 2$"
    assert [claim.kind for claim in check(PROBLEM, line).claims] in (["step"], ["unreadable"])


def test_a_point_after_a_side_that_cannot_be_read():
    assert not check(PROBLEM, "… = (3, 1)").mistakes


def test_a_longtable_as_pandoc_writes_it():
    head = r"\begin{longtable}[]{@{}llll@{}}\toprule\noalign{} k & x1 & x2 & \(f\) \\ \midrule\noalign{}\endhead"
    rows = "\n".join([head, r"\bottomrule\noalign{}\endlastfoot", r"1 & 3 & 1.5 & -6.9 \\", r"\end{longtable}"])
    assert [claim.line for claim in check(PROBLEM, rows).mistakes] == [3]


@pytest.mark.parametrize("line", [r"x_2 = \frac{7}{4} \pm", "x_2 = 1.7 S", "x_2 = 1.7 q", "X = (3.5, 1.75 S)"])
def test_no_mark_is_lost_in_silence(line):
    problem = Problem.parse(**{**PROBLEM.keys, "rounds": 2})
    work = f"x_1 = 3\nx_2 = 1.5\nx_1 = 3.5\n{line}"
    assert [(claim.line, claim.verdict) for claim in check(problem, work).claims][3:] == [(4, "unchecked")]
    assert not check(problem, work, settled={4: "wrong"}).provisional
    assert check(problem, work, retyped={4: "x_2 = 7/4"}).correct


def test_an_unread_line_needs_no_look_if_another_gives_the_result():
    assert check(PROBLEM, "x_1 = 3\nx_2 = 1.5 S\nx_2 = 1.5").correct


def test_a_word_user_is_shown_no_latex():
    line = Line(r"So $x_{1} = \frac{6}{} \unknown$", Place(1, "paragraph", 1), "object")
    feedback = render(check(PROBLEM, [Paragraph((line,))]), format="text")
    assert "So …" in feedback and "frac" not in feedback


def test_another_methods_output_is_aside_though_it_ends_where_the_run_does():
    problem = Problem.parse("7x^2+3y^2+0.5xy-3x-5y+2", start=[2, -2], rounds=3)
    x, y, lines = 2, -2, []
    for k in range(1, 15):
        x, y = x - 0.1 * (14 * x + 0.5 * y - 3), y - 0.1 * (6 * y + 0.5 * x - 5)
        lines.append(f"Iteration {k}: the point is ({x:.6f}, {y:.6f}), and the step is 0.1")
    work = render(solve(problem), "text") + "\n\nGradient descent, for comparison\n\n" + "\n".join(lines)
    assert check(problem, work).mistakes == []
