import pytest
from gmpy2 import mpq

from cdtutor import InputError, Problem


@pytest.mark.parametrize(
    "start", ["x1=2, x2=1.5", "x2=1,5; x1=2", "x₁＝2，x₂＝3/2", "x_1 = 2  x_2 = 3/2", "(x1=2,x2=1.5)", "X0 = (2, 1.5)"]
)
def test_a_start_may_name_its_coordinates_in_any_order(start):
    assert Problem.parse("x1^2+x2^2", start=start).start == (2, mpq(3, 2))


@pytest.mark.parametrize("start", ["x1=1, x3=2", "x1=1, x1=2", "x1=1, x2=2, x3=3", "x1=1, x2=", "x1=1"])
def test_each_variable_is_named_once(start):
    with pytest.raises(InputError, match=r"^start: "):
        Problem.parse("x1^2+x2^2", start=start)


@pytest.mark.parametrize("eps", ["ε=0.01", "eps = 1e-2", "ϵ＝0,01", r"\varepsilon = 10^-2"])
def test_a_tolerance_may_have_its_name(eps):
    assert Problem.parse("x^2", start="1", eps=eps).eps == mpq(1, 100)
