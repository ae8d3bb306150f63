"""Elo ratings of a reader's preferences, from choices between two fonts: section 5.1 of the FontMART paper."""

from collections import defaultdict
from collections.abc import Iterable

START = 1500.0
K = 64


def elo_ratings[Font](matches: Iterable[tuple[Font, Font]]) -> dict[Font, float]:
    """Each font's rating after one reader's (winner, loser) matches, in the order in which they were played."""
    ratings: dict[Font, float] = defaultdict(lambda: START)
    for winner, loser in matches:
        surprise = 1 / (1 + 10 ** ((ratings[winner] - ratings[loser]) / 400))
        ratings[winner] += K * surprise
        ratings[loser] -= K * surprise
    return dict(ratings)
