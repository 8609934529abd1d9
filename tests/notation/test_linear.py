import random

import pytest
import sympy
from gmpy2 import mpq

from cdtutor import InputError
from cdtutor.notation.arithmetic import Undefined
from cdtutor.notation.latex import LatexPrinter
from cdtutor.notation.linear import LinearAlgebra
from cdtutor.notation.parser import parse_tokens
from cdtutor.notation.plain import PlainPrinter
from cdtutor.notation.reading import read_formula
from cdtutor.notation.shapes import entrywise
from cdtutor.notation.tokens import Vocabulary, tokens
from cdtutor.notation.tree import literal, substitute

DATA = {
    "Q": ((4, 1), (1, 3)),
    "A": ((1, 2), (0, -1), (3, 1)),
    "b": (1, 2),
    "x": (3, -4),
    "y": (1, 0, 2),
    "lambda": 2,
    "k": 2,
}
DATA = {name: entrywise(mpq, value) for name, value in DATA.items()}
VALUES = [
    ("1/2 x^T Q x - b^T x", 35),
    (r"\frac{1}{2}\mathbf{x}^{\top}Q\mathbf{x}-\mathbf{b}^\mathsf{T}\mathbf{x}", 35),
    ("½xᵀQx − bᵀx", 35),
    ("0.5*x'*Q*x - b'*x", 35),
    ("0.5 * x.T @ Q @ x - b @ x", 35),
    ("x^TQx/2 - b^t x", 35),
    (r"\frac12 \langle Qx, x\rangle - \langle b, x \rangle", 35),
    ("1/2 <x, Qx> - np.dot(b, x)", 35),
    (r"\frac12\sum_{i=1}^{n}\sum_{j=1}^n Q_{ij} x_i x_j - \sum_i b_i x_i", 35),
    ("1/2 sum_{i,j} q_ij x_i x_j - ∑ᵢ bᵢxᵢ", 35),
    ("1/2 ||y - A x||^2 + lambda ||x||_1", mpq(89, 2)),
    (r"\tfrac12\|y-Ax\|_2^2+\lambda\|x\|_1", mpq(89, 2)),
    (r"\frac12\left\lVert y-Ax \right\rVert^2_2+\lambda\lVert x\rVert_{1}", mpq(89, 2)),
    ("½‖y − Ax‖₂² + λ‖x‖₁", mpq(89, 2)),
    ("0.5*np.linalg.norm(y - A@x)**2 + lambda*norm(x, 1)", mpq(89, 2)),
    ("sum((y - A*x).^2)/2 + lambda*sum(abs(x))", mpq(89, 2)),
    (r"\frac12\sum_{i=1}^m (y_i - a_i^T x)^2 + \lambda \sum_{j=1}^p |x_j|", mpq(89, 2)),
    (r"\frac12\sum_i \left(y_i - \sum_j A_{ij} x_j\right)^2 + \lambda \sum |x_j|", mpq(89, 2)),
    ("1/2 ∑ᵢ₌₁ⁿ (yᵢ − (Ax)ᵢ)² + λ Σⱼ |xⱼ|", mpq(89, 2)),
    ("1/2 (y - Ax)^T (y - Ax) + lambda |x|_1", mpq(89, 2)),
    ("||x|| + |x| + ‖x‖∞ + norm(x, inf)", 18),
    ("Q x - b", (7, -11)),
    ("x - Q^-1 (Q x - b)", (mpq(1, 11), mpq(7, 11))),
    ("inv(Q) b", (mpq(1, 11), mpq(7, 11))),
    ("Q^2", ((17, 7), (7, 10))),
    ("det(Q)", 11),
    ("x b^T", ((3, 6), (-4, -8))),
    ("A^T", ((1, 0, 3), (2, -1, 1))),
    ("a_2", (2, -1, 1)),
    ("a^T_1 y + A_{:,k}^T y + A_{3,:} x", 16),
    ("A_{31} + a12 + x_2 + x_{k-1}", 4),
    ("y - A_{-k} x_{-k}", (-2, 0, -7)),
    (r"(b_k - \sum_{j \ne k} Q_{kj} x_j)/Q_{kk}", mpq(-1, 3)),
    (r"\sum_{j<k} x_j + \sum_{j>k} x_j", 3),
    (r"\sum_{i=1}^{n-1} (y_{i+1} - y_i)^2 + \sum_{i=1}^4 i", 15),
    (r"\begin{pmatrix}4&1\\1&3\end{pmatrix}\begin{pmatrix}1\\2\end{pmatrix}", (6, 7)),
    ("[4 1; 1 -3] [1, 2]^T", (6, -5)),
    ("[4,1;1,3] (1, 2)", (6, 7)),
    ("[[4, 1], [0, 3]]^T b", (4, 7)),
    ("[1 2] Q [1 2]^T", 20),
    ("[b, x]", ((1, 3), (2, -4))),
    ("soft(5, lambda) + soft(-1, lambda) + 10 soft(-3, lambda)", -7),
    ("soft(x, 1)", (2, -3)),
    ("sign(x_2) max(|x_2| - 1, 0) + sign(0)", -3),
]


def value(text, data=DATA):
    return LinearAlgebra(data)(read_formula(text, data, matrices=True))


@pytest.mark.parametrize(("text", "expected"), VALUES)
def test_value(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(("text", "expected"), [case for case in VALUES if "soft" not in case[0]])
@pytest.mark.parametrize("printer", [LatexPrinter(), PlainPrinter()], ids=["latex", "plain"])
def test_what_is_printed_reads_back(text, expected, printer):
    assert value(printer.show(read_formula(text, DATA, matrices=True))) == expected


@pytest.mark.parametrize("stacked", [False, True])
@pytest.mark.parametrize("printer", [LatexPrinter(), PlainPrinter()], ids=["latex", "plain"])
@pytest.mark.parametrize("text", ["1/2 x^T Q x - b^T x", "x - Q^-1 b", "-x + lambda b", "‖y - A x‖²"])
def test_a_formula_with_its_values_put_in_has_the_same_value(text, printer, stacked):
    given = {name: literal(array, stacked=stacked) for name, array in DATA.items()}
    assert value(printer.show(substitute(read_formula(text, DATA, matrices=True), given)), {}) == value(text)


@pytest.mark.parametrize(
    ("text", "shapes"),
    [("A y", "3×2 .* 3×1"), ("y - Q x", "3×1 .* 2×1"), ("x + 1", "2×1 .* 1×1"), ("⟨x, y⟩", "2×1 .* 3×1"),
     ("A^-1", "3×2"), ("1/x", "1×1 .* 2×1"), ("y_4", "3×1 .* 4"), ("sum_i x_i y_i", "2 .* 3"), ("‖Q‖", "2×2")],
)  # fmt: skip
def test_a_wrong_shape_is_an_error_that_gives_the_shapes(text, shapes):
    with pytest.raises(InputError, match=shapes):
        value(text)


def test_two_columns_make_an_inner_product_only_by_hand():
    tree = read_formula("b x", DATA, matrices=True)
    assert LinearAlgebra(DATA)(tree) == -5
    with pytest.raises(InputError, match=r"2×1 .* 2×1"):
        LinearAlgebra(DATA, strict=True)(tree)


def test_a_students_line_keeps_its_transposes():
    vocabulary = Vocabulary(frozenset(DATA), working=True, matrices=True)
    assert LinearAlgebra(DATA)(parse_tokens(tokens("a_1^T (y - Ax) + (1, 2)^T Q (1, 2)^T", vocabulary))) == 17


def test_inverses_and_determinants_agree_with_sympy():
    draw = random.Random(1)
    for _ in range(60):
        size = draw.randint(2, 4)
        matrix = tuple(tuple(mpq(draw.randint(-1, 2)) for _ in range(size)) for _ in range(size))
        theirs = sympy.Matrix(entrywise(int, matrix))
        assert value("det(M)", {"M": matrix}) == int(theirs.det())
        if theirs.det():
            assert sympy.Matrix(entrywise(sympy.Rational, entrywise(str, value("M^-1", {"M": matrix})))) == theirs.inv()
        else:
            with pytest.raises(Undefined):
                value("M^-1", {"M": matrix})


def test_an_endless_sum_is_refused_at_once():
    with pytest.raises(InputError, match="products"):
        value("sum_{i=1}^{99999999} i")
