"""Section 5.1 of *Personalized Font Recommendations*: a reader's preference, from their choices in pairs."""

from collections import defaultdict
from collections.abc import Iterable

START = 1500.0
K = 64


def elo_ratings(matches: Iterable[tuple[str, str]]) -> dict[str, float]:
    """Each font's rating after one reader's (winner, loser) matches, in the order in which they were played."""
    ratings: dict[str, float] = defaultdict(lambda: START)
    for winner, loser in matches:
        surprise = 1 / (1 + 10 ** ((ratings[winner] - ratings[loser]) / 400))
        ratings[winner] += K * surprise
        ratings[loser] -= K * surprise
    return dict(ratings)
