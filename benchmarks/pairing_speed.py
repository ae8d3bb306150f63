"""One ASML fit: its time, and how near it comes to the optimum of equation 6 and to the optimum's held-out scores.

    python -m benchmarks.pairing_speed [--scale 10]              # simulated pairs, at the paper's size or a multiple
    python -m benchmarks.pairing_speed --exact                   # beside the exact solution, which takes 3 GB
    python -m benchmarks.pairing_speed --exact --lake LAKE --pairs CSV
    python -m benchmarks.pairing_speed --scale 76 --unsampled    # beside a fit to every pair, which takes 8 GB

A fifth of the headers are held out.
"""

import argparse
import time

import numpy as np
from scipy.stats import rankdata

from benchmarks.generated_pairs import simulate
from fontmill.arrays import Floats, blocks
from fontmill.catalogue.reading import read_catalogue
from fontmill.intervals import mean_interval
from fontmill.lake.lake import Lake
from fontmill.pairing.methods.asml import DEFAULT_GAMMA, FULL, Asml
from fontmill.pairing.methods.asml_dual import DualSolver
from fontmill.pairing.methods.asml_examples import Examples
from fontmill.pairing.methods.asml_primal import PrimalSolver
from fontmill.pairing.methods.base import Method
from fontmill.pairing.methods.popularity import Popularity
from fontmill.pairing.pairs import Pairs
from fontmill.pairing.user_lists import UserLists

MAX_TEST_HEADERS = 1000


def equation_6(metric: Asml, examples: Examples, gamma: float) -> float:
    z, g, m = metric.solution.factors(metric.catalogue.features)
    value = gamma / 2 * sum(((z.T @ (part @ z)) ** 2).sum() for part in (g, m))
    for block in blocks(np.arange(len(examples)), 1, 500):
        scores = metric.score(examples.faces[examples.x[block]], examples.faces[examples.y[block]]).diagonal()
        value += np.maximum(1 - examples.signs[block] * scores, 0) @ examples.sample_weights[block]
    return float(value)


def held_out_scores(method: Method, test: Pairs) -> dict[str, Floats]:
    """In percent, for each header."""
    queries, candidates = test.distinct_queries[:MAX_TEST_HEADERS], np.union1d(method.pairs.partners, test.partners)
    ranks, is_true = rankdata(-method.score(queries, candidates), axis=1), test.block(queries, candidates) > 0
    return {
        "recall at 10": 100 * (ranks <= 10).mean(axis=1, where=is_true),
        "area under the ROC": 100 * (1 - ranks.mean(axis=1, where=is_true) / len(candidates)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--gamma", type=float, default=DEFAULT_GAMMA)
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--exact", action="store_true")
    peers.add_argument("--unsampled", action="store_true")
    parser.add_argument("--lake")
    parser.add_argument("--pairs")
    args = parser.parse_args()
    if args.lake:
        versions = (lake := Lake(args.lake)).lineage(lake.require("features"))
        catalogue = read_catalogue(versions["features"], versions["corpus"])
        tasks = UserLists(catalogue).pairs(args.pairs)
    else:
        catalogue, tasks = simulate(args.scale)
    pairs = tasks["header_body"].among(catalogue.has_features)
    training, test = (pairs.where((pairs.queries % 5 == 0) == side) for side in (False, True))
    examples = Examples.of(catalogue, training, 0, FULL.max_pairs)
    print(f"{len(training):,} training pairs")

    solvers = {"principal axes": lambda: PrimalSolver(examples, False, FULL.rank)}
    solvers |= {"exact": lambda: DualSolver(examples, False)} if args.exact else {}
    if args.unsampled:
        everything = Examples.of(catalogue, training, 0, len(training), len(catalogue))
        solvers["unsampled"] = lambda: PrimalSolver(everything, False, FULL.rank)
    scores = {"popularity": held_out_scores(Popularity(catalogue, training), test)}
    for name, solver in solvers.items():
        started = time.process_time()
        metric = Asml.of(catalogue, training, solver().solve(args.gamma))
        seconds = time.process_time() - started
        print(f"{name}: {seconds:.1f} s of CPU, equation 6 is {equation_6(metric, examples, args.gamma):,.0f}")
        scores[name] = held_out_scores(metric, test)
    if args.exact or args.unsampled:
        ours, theirs = (scores[name] for name in solvers)
        scores["difference"] = {key: ours[key] - theirs[key] for key in ours}
    for name, metrics in scores.items():
        print(f"{name}:", "; ".join(f"{key} {mean_interval(values):.1f}" for key, values in metrics.items()))


if __name__ == "__main__":
    main()
