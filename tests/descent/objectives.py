"""Random objectives from the whole grammar. They are Python too, so a test can evaluate them without our reader."""

import re

from cdtutor import InputError, Problem

CALLS = [
    *(f"{name}({{}})" for name in "exp log sqrt abs sin cos tan sinh cosh tanh atan".split()),
    "max({}, 0)",
    "[{}]_+",
]
POWERS = [f"({{}})**({n})" for n in "2 3 4 -1 -2 1/2 3/2 1/3 2/3 -1/3 pi".split()]
_JOINS = ["({} + {})", "({} - {})", "({})*({})", "({})/({})", "max({}, {})", "min({}, {})", "({})**({})"]
# Terms of the textbook's models. Alone, they leave valleys that never end, and kinks that couple the variables.
_MODELS = """
    exp({0}); log(1 + exp({0})); {0}*exp({1}); {0}*log({0}); -exp(-{0}**2 - {1}**2); cos({0})*exp(-{1}**2); {0}**2
    {0}**2; {0}**4; ({0}*{1} - 1)**2; abs({0}); [{0}]_+; [{0}]_+**2; max({0}, {1}); 2*sqrt({0}**2 + {1}**2); {0}/2
"""
_NUMBERS = ["1", "2", "3", "5", "(1/2)", "(1/10)", "pi", "e"]


def affine(random, variables):
    chosen = random.sample(variables, random.randint(1, min(2, len(variables))))
    terms = [random.choice(["", "", "-", "2*"]) + name for name in chosen]
    return "(" + " + ".join(terms + random.choice([[], [], ["1"], ["(-1)"], ["(-2)"]])) + ")"


def formula(random, variables, depth):
    if not depth:
        return affine(random, variables)
    part = formula(random, variables, random.randrange(depth))
    match random.choices(["call", "power", "join", "norm", "scale"], [6, 4, 5, 1, 1])[0]:
        case "call":
            return random.choice(CALLS).format(part)
        case "power":
            return random.choice(POWERS[:1] * 5 + POWERS).format(part)
        case "norm":
            return f"sqrt({affine(random, variables)}**2 + ({part})**2)"
        case "scale":
            return random.choice(["{}*{}", "-{}*{}", "({}**({}))"]).format(random.choice(_NUMBERS[1:]), part).join("()")
    other = random.choice([random.choice(_NUMBERS), *[formula(random, variables, random.randrange(depth))] * 3])
    return random.choices(_JOINS, [3, 3, 4, 2, 1, 1, 0.5])[0].format(*random.sample([part, other], 2))


def _problem(random):
    """Its keys. Most have a bowl added, since otherwise few would have a minimum to make claims about."""
    variables = random.choices(["x", "xy", "xyz"], [1, 8, 1])[0]
    terms = [formula(random, variables, random.randint(1, 3)) for _ in range(random.randint(1, 2))]
    if random.random() < 0.35:
        models = random.choices(re.split("[;\n]", _MODELS.strip()), k=random.randint(2, 4))
        terms = [model.strip().format(affine(random, variables), affine(random, variables)) for model in models]
    elif random.random() < 0.7:
        terms += [f"({name} - {random.randint(-1, 2)})**2/{random.choice([1, 1, 4])}" for name in variables]
    start = [random.choice([0, 0, 1, 1, 2, -1, 0.5, 3]) for _ in variables]
    keys = {"objective": " + ".join(terms), "variables": list(variables), "start": start, "rounds": 8, "eps": "0.01"}
    others = [{}] * 8 + [{"alpha": "step"}, {"line_search": "local"}, {"line_search": "golden"}, {"rule": "greedy"}]
    others += [{"bounds": {"x": [start[0] - 1, start[0] + 2]}}] * 2
    others += [{"directions": [[1, 1], [1, -2]]}] * (len(variables) == 2)
    others += [{"method": name} for name in ("powell", "steepest", "newton", "conjugate")]
    return keys | random.choice(others)


def solvable(random):
    """The keys of a problem whose start is in its domain."""
    while True:
        try:
            return dict(Problem.parse(**_problem(random)).keys)
        except InputError:
            continue
