"""python -m tests.benchmarks.claims [COUNT [FIRST SEED]]

Solves random objectives from the whole grammar, and tries to refute what each solution claims.
"""

import sys
from collections import Counter
from random import Random
from time import process_time

from cdtutor import InputError
from tests.descent.objectives import solvable
from tests.descent.refuting import refutations


def main(count=2000, first=None):
    first, counts = Random().randrange(10**9) if first is None else first, Counter()
    for seed in range(first, first + count):
        keys, began = solvable(random := Random(seed)), process_time()
        try:
            solution, refuted = refutations(keys, random)
            outcome = "refuted" if refuted else solution.analysis.finding
        except InputError as error:
            outcome, refuted = f"refused: {error.key}", []
        except Exception as error:
            outcome, refuted = "crashed", [repr(error)]
        counts[outcome] += 1
        if refuted or outcome.startswith("refused") or process_time() - began > 5:
            print(seed, outcome, *set(refuted), f"{process_time() - began:.1f} s", keys, flush=True)
    print(f"{count} objectives from seed {first}:", *(f"\n{n:6} {outcome}" for outcome, n in counts.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
