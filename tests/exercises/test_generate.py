import pytest

from cdtutor import ProblemSet, solve


def generated(cli, *flags):
    cli("generate", *flags, "-o", "set.toml")
    return [solve(problem) for problem in ProblemSet.load("set.toml")]


def test_the_same_seed_gives_the_same_set(cli):
    first, again, other = (
        cli("generate", "--count", 5, "--seed", seed).stdout.partition("\n")[2] for seed in (7, 7, 8)
    )
    assert first == again != other


@pytest.mark.parametrize("kind", ["coupled", "separable", "bounded"])
@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize("variables", [2, 3])
def test_variants_are_distinct_equally_hard_and_hide_nothing(cli, kind, difficulty, variables):
    solutions = generated(
        cli, "--count", 12, "--questions", 2, "--kind", kind, "--difficulty", difficulty, "--variables", variables
    )
    assert (
        len({s.problem.keys["objective"] for s in solutions})
        == len({tuple(x.point for x in s.searches) for s in solutions})
        == 24
    )
    assert len({max(x.denominator for search in s.searches for x in search.point) for s in solutions}) == 1
    for solution in solutions:
        assert len(solution.rounds) == 2 and solution.problem.eps and all(solution.problem.start)
        assert all(search.point != search.start for search in solution.rounds[0].searches)
        assert solution.analysis.optimum and solution.analysis.separable == (kind == "separable")
        assert any(search.choice.reason != "parabola" for search in solution.searches) == (kind == "bounded")


@pytest.mark.parametrize("rounds", [3, 6])
def test_on_request_all_converge_in_the_same_round(cli, rounds):
    assert {(s.status, len(s.rounds)) for s in generated(cli, "--count", 20, "--converge", "--rounds", rounds)} == {
        ("converged", rounds)
    }


def test_too_few_is_said(cli):
    assert "only 0 distinct" in cli("generate", "--count", 3, "--converge", "--rounds", 1, status=2).stderr
