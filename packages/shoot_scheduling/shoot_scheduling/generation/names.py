"""Names for sets and actors. Any two are at least three edits apart, so none is misread."""

from functools import lru_cache
from itertools import count, islice, permutations
from math import perm

SETS = tuple(
    "airfield attic bakery ballroom barn beach boathouse bridge cellar chapel clinic "
    "courtroom diner dockyard forest foundry garage greenhouse harbour hotel kitchen library "
    "lighthouse loft market meadow museum observatory orchard quarry rooftop school stable "
    "station theatre vineyard".split()
)
ACTORS = tuple(
    "Adam Alice Beth Bruno Carlos Chloe Daisy Dmitri Edgar Emma Felix Fiona George Grace "
    "Henry Hugo Ingrid Isaac Jamal Julia Kenji Kofi Laura Leon Miguel Molly Nadia Noah "
    "Oliver Ozan Pedro Priya Quinn Rachel Ruby Simon Sophie Tariq Tess Ursula Victor "
    "Walter Willow Ximena Yusuf Yvonne Zack Zuri".split()
)


@lru_cache(maxsize=256)
def pool(names: tuple[str, ...], needed: int) -> tuple[str, ...]:
    """At least `needed` names. If the plain ones are too few, each is made of several."""
    words = next(words for words in count(1) if perm(len(names), words) >= needed)
    return tuple(map(" ".join, islice(permutations(names, words), max(needed, len(names)))))
