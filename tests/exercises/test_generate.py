from collections import Counter
from hashlib import sha256
from itertools import pairwise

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


@pytest.mark.parametrize(
    ("flags", "digest"),
    [
        ("--count 30 --seed 7", "7be720f1240c8cc6"),
        ("--count 5 --questions 2 --kind bounded --difficulty hard --seed 1", "61ca30721cd8a64b"),
        ("--count 8 --kind separable --difficulty easy --variables 3 --seed 2", "c7b42b14b83539dc"),
        ("--count 10 --converge --seed 3", "7f7b2bf579cfe61a"),
        ("--variables 4 --rounds 1", "9b7d4cff2777971f"),
    ],
)
def test_a_seed_gives_the_file_that_version_0_1_gave(cli, flags, digest):
    assert sha256(cli("generate", *flags.split()).stdout.encode()).hexdigest()[:16] == digest


def denominator(solutions):
    return max(x.denominator for solution in solutions for search in solution.searches for x in search.point)


@pytest.mark.parametrize("method", ["powell", "powell-basic", "steepest", "gradient", "newton", "conjugate"])
def test_each_method_gets_distinct_variants_with_short_fractions(cli, method):
    solutions = generated(cli, "--count", 6, "--method", method)
    assert {s.problem.method for s in solutions} == {method}
    assert len({tuple(search.point for search in s.searches) for s in solutions}) == 6
    assert 1 < denominator(solutions) <= 100
    for solution in solutions:
        values = [
            solution.problem.objective(solution.problem.start),
            *(round.searches[-1].value for round in solution.rounds),
        ]
        assert all(after < before for before, after in pairwise(values))
        assert len(solution.rounds) == (1 if method == "newton" else 2)
        assert len(solution.rounds[0].searches) == (3 if "powell" in method else 1)


def test_a_list_of_methods_sets_each_on_one_function(cli):
    solutions = generated(cli, "--count", 3, "--method", "coordinate,gradient,conjugate")
    assert [s.problem.id for s in solutions] == ["1a", "1b", "1c"] * 3
    assert len({s.problem.keys["objective"] for s in solutions}) == 3 and denominator(solutions) <= 100


@pytest.mark.parametrize("flags", ["--method steepest", "--kind least-squares", "--kind lasso"])
def test_the_new_kinds_converge_on_request(cli, flags):
    solutions = generated(cli, "--count", 5, "--converge", "--rounds", 3, *flags.split())
    assert {(s.status, len(s.rounds)) for s in solutions} == {("converged", 3)}


@pytest.mark.parametrize("kind", ["least-squares", "lasso"])
@pytest.mark.parametrize(("variables", "largest"), [(2, 8), (3, 32)])
def test_data_is_worked_by_the_partial_residual(cli, kind, variables, largest):
    solutions = generated(cli, "--count", 8, "--kind", kind, "--variables", variables)
    assert len({tuple(search.point for search in s.searches) for s in solutions}) == 8
    assert denominator(solutions) <= largest
    for solution in solutions:
        moves = [move.quantities for round in solution.rounds for move in round.moves]
        assert len(moves) == 2 * variables and all(move["z"].value > 1 for move in moves)
        assert {bool(move["new"].value) for move in moves} == ({True, False} if kind == "lasso" else {True})
        assert solution.analysis.optimum


def test_a_method_that_does_not_suit_the_kind_is_refused(cli):
    assert "use coordinate" in cli("generate", "--kind", "lasso", "--method", "newton", status=2).stderr


@pytest.mark.parametrize(("difficulty", "largest"), [("easy", 1), ("medium", 2), ("hard", 3)])
def test_a_separable_problem_for_powell_is_as_hard_as_was_asked(cli, difficulty, largest):
    flags = "--method", "powell", "--kind", "separable", "--difficulty", difficulty
    assert denominator(generated(cli, "--count", 4, *flags)) == largest


def test_variants_of_a_gradient_method_seldom_share_their_gradients(cli):
    solutions = generated(cli, "--count", 10, "--method", "steepest", "--seed", 4)
    gradients = Counter(tuple(round.moves[0].quantities["g"].value for round in s.rounds) for s in solutions)
    assert len(gradients) >= 7 and max(gradients.values()) <= 2
