import pytest
import sympy

from cdtutor import InputError, Problem
from cdtutor.notation.latex import LatexPrinter
from cdtutor.notation.plain import PlainPrinter
from cdtutor.notation.printer import Printer
from cdtutor.notation.symbolic import to_sympy
from cdtutor.problems.problem import read_function

READINGS = [
    ("x1^2+2x2^2-4x1-2x1x2", "x1**2+2*x2**2-4*x1-2*x1*x2"),
    ("x1**2 + 2*x2**2", "x1**2+2*x2**2"),
    ("f(X) = x_1^2 + 2x_2^2 - 4x_1 - 2x_1 x_2", "x1**2+2*x2**2-4*x1-2*x1*x2"),
    ("x_1x_2", "x1*x2"),
    ("x_{1}^{2} - 2 x_{1} x_{2}", "x1**2-2*x1*x2"),
    ("x^2_1", "x1**2"),
    ("$\\min\\; F(x,y)=x^2+y^2$", "x**2+y**2"),
    ("x[0]**2+x[1]**2", "x0**2+x1**2"),
    ("x(1)^2+3*x(2)^2", "x1**2+3*x2**2"),
    ("x(x+1)", "x*(x+1)"),
    ("(x-1)(y+2)", "(x-1)*(y+2)"),
    ("-x^2+2^-1", "-x**2+1/2"),
    ("3^2+2x^2-4(3)-2(3)x", "2*x**2-6*x-3"),
    ("x^2+2(1.5)^2-4x-2x(1.5)", "x**2-7*x+9/2"),
    ("1/2x^2", "x**2/2"),
    ("58/3 y + 4 y^2", "58*y/3+4*y**2"),
    ("(x-2e-3)^2", "(x-1/500)**2"),
    ("2e^x", "2*exp(x)"),
    ("\\frac{1}{2}(x^2+xy+y^2)", "(x**2+x*y+y**2)/2"),
    ("\\frac12 x^2+\\dfrac{y}{4}", "x**2/2+y/4"),
    ("(x+y/2{)}^2+3y^2/4", "(x+y/2)**2+3*y**2/4"),
    ("{\\rho }^2{y}", "rho**2*y"),
    ("\\left(x-1\\right)^2 \\cdot 3", "3*(x-1)**2"),
    ("max\\{x,y\\}+0.1(x^2+y^2)", "Max(x,y)+(x**2+y**2)/10"),
    ("\\left|x-1\\right|+\\lvert y\\rvert", "Abs(x-1)+Abs(y)"),
    ("||x|-1|", "Abs(Abs(x)-1)"),
    ("[x-1]_+^2", "Max(x-1,0)**2"),
    ("\\sin x + \\ln(1+x^2)+\\mathrm{e}^{-x}", "sin(x)+log(1+x**2)+exp(-x)"),
    ("np.exp(x) + math.sqrt(y)", "exp(x)+sqrt(y)"),
    ("x₁²−2x₁x₂", "x1**2-2*x1*x2"),
    ("½(x²+xy+y²)", "(x**2+x*y+y**2)/2"),
    ("（x1－2）²＋x2²", "(x1-2)**2+x2**2"),
    ("２ｘ＋１", "2*x+1"),
    ("2·x₁×x₂ – √5", "2*x1*x2-sqrt(5)"),
    ("x² + 1,5xy", "x**2+3*x*y/2"),
    ("𝑥² + 𝑦²", "x**2+y**2"),
    ("sin 2x cos y", "sin(2*x)*cos(y)"),
    ("sin^2 x + sin(y)^2", "sin(x)**2+sin(y)**2"),
    ("x.^2 + 2.*y", "x**2+2*y"),
    ("@(x) x(1)^2 + x(2)^2", "x1**2+x2**2"),
    ("lambda x, y: x*y", "x*y"),
    ("min(x, y) + x^2", "Min(x,y)+x**2"),
    ("min (x-1)^2 + y^2", "(x-1)**2+y**2"),
    ("x^2+y^2 → min", "x**2+y**2"),
    ("\\log_2 x + \\sqrt[3]{y}", "log(x)/log(2)+y**Rational(1,3)"),
    ("f(price, qty) = price^2 + price qty", "price**2+price*qty"),
    ("xe^y", "x*exp(y)"),
    ("|x||y|", "Abs(x)*Abs(y)"),
    ("\x0crac{x}{2}", "x/2"),
    ("\\mathbf{x}_1^2 + 1{,}5 x_2", "x1**2+3*x2/2"),
    ("х₁² + х₂", "x1**2+x2"),
]
REFUSALS = [
    ("x^2+", "formula.unfinished"),
    ("(x+1", "formula.not-closed"),
    ("2 3", "formula.two-numbers"),
    ("1.2.3", "formula.not-a-number"),
    ("x/2y", "formula.ambiguous"),
    ("f(x, y) = 2x2 + y2 - 2xy", "objective.lost-superscript"),
    ("len('abc')", "formula.unknown-word"),
    ("sinh2(x)+foo(y)", "formula.unknown-word"),
    ("x^2+1/0", "formula.division-by-zero"),
    ("x^2+9^9^9^9", "limit.number"),
    ("x^2+((9^64)^64)^64", "limit.number"),
    ("e^2x", "formula.ambiguous"),
    ("e^xy", "formula.ambiguous"),
    ("x^1/2", "formula.ambiguous"),
    ("x^2+1,000y", "formula.ambiguous"),
    ("2½x", "formula.mixed-number"),
    ("|2|x|-1|", "formula.bars"),
    ("x2+y2", "objective.lost-superscript"),
    ("(x+1)2", "formula.number-after"),
    ("sin^-1 x", "formula.inverse-function"),
    ("x^2+y^2=1", "formula.relation"),
    ("x+ln(-1)", "formula.undefined"),
    ("__import__('os')", "formula.unknown-symbol"),
    ("3", "objective.constant"),
    ("", "formula.empty"),
]


def meaning(text, **keys):
    return to_sympy(read_function({"objective": text, **keys}).typed).doit()


@pytest.mark.parametrize(("typed", "means"), READINGS)
def test_reading(typed, means):
    assert sympy.expand(meaning(typed) - sympy.sympify(means)) == 0


@pytest.mark.parametrize(("typed", "means"), READINGS)
@pytest.mark.parametrize("printer", [LatexPrinter(), PlainPrinter(), Printer()], ids=["latex", "plain", "sympy"])
def test_what_is_printed_reads_back(typed, means, printer):
    f = read_function({"objective": typed})
    assert sympy.expand(meaning(printer.show(f.typed), variables=f.variables) - sympy.sympify(means)) == 0


@pytest.mark.parametrize(("typed", "key"), REFUSALS)
def test_refusal(typed, key):
    with pytest.raises(InputError) as caught:
        read_function({"objective": typed})
    assert caught.value.key == key


def test_a_refusal_shows_both_readings_and_the_place():
    with pytest.raises(InputError) as caught:
        read_function({"objective": "x/2y"})
    assert "x/(2y) or (x/2)y" in str(caught.value)
    assert str(caught.value).endswith("\n    x/2y\n     ^")


@pytest.mark.parametrize(
    ("typed", "maximise"),
    [("max f = x y", True), ("Maximize: x y", True), (r"\max_{x,y} x y", True), ("x y → max", True),
     ("min x y", False), ("x y", False), ("max(x y, x y)", False)],
)  # fmt: skip
def test_the_heading_says_whether_to_maximise(typed, maximise):
    assert read_function({"objective": typed}).maximise == maximise
    assert meaning(typed) == sympy.sympify("x*y")


def test_ln_has_no_base():
    assert (
        Problem.parse("ln(x+1,5)", start=[1]).objective.formula
        == Problem.parse("ln(x+1.5)", start=[1]).objective.formula
    )
    with pytest.raises(InputError):
        Problem.parse("ln(x, 2)", start=[1])
