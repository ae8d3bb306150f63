"""Runs independent parts of a training side by side, since most of their time is outside BLAS and its threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

THREADS = 2
"""More would mostly wait for the GIL."""
MAX_FACES = 100_000
"""With a larger catalogue, each part takes gigabytes, so they take turns."""


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], face_count: int
) -> list[Result]:
    from threadpoolctl import threadpool_limits  # which the serving wheel lacks

    if face_count > MAX_FACES:
        return list(map(function, items))
    with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(function, items))
