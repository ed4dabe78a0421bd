"""Names for sets and actors."""

from functools import lru_cache

SETS = tuple(
    "airfield attic bakery ballroom barn beach boathouse bridge cellar chapel clinic "
    "courtroom diner dockyard forest foundry garage greenhouse harbour hotel kitchen library "
    "lighthouse loft market meadow museum observatory orchard quarry rooftop school stable "
    "station theatre vineyard".split()
)
ACTORS = tuple(
    "Ada Amir Ana Arlo Bea Bo Cal Cleo Dara Dev Eli Esme Faye Finn Gia Gus Hana Hugo Ida Ivan "
    "Jade Joel Kai Kira Lena Luca Mara Milo Nia Noor Omar Opal Pia Quinn Ravi Rosa Sami Suki "
    "Tess Theo Uma Vera Vik Wren Xavi Yara Yuto Zane Zoe".split()
)


@lru_cache(maxsize=256)
def pool(names: tuple[str, ...], needed: int) -> tuple[str, ...]:
    """At least `needed` names; numbered ones follow when the plain ones run out."""
    rounds = range(2, needed // len(names) + 2)
    return names + tuple(f"{name} {number}" for number in rounds for name in names)
