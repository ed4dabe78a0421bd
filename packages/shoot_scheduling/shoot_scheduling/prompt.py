"""What the model reads. A rule that cannot apply to the shoot is left out."""

from collections.abc import Iterator
from unicodedata import normalize

from shoot_scheduling.answers import DAY_NAMES
from shoot_scheduling.model import CLAIM_KEY, Shoot


def render(shoot: Shoot) -> str:
    calendar = "1 day, D1" if shoot.days == 1 else f"{shoot.days} days, D1 to D{shoot.days}"
    scenes = [
        f"{scene.id} on the {scene.set} set, with {', '.join(scene.cast) or 'no actors'}"
        for scene in shoot.scenes
    ]
    days_off = [
        f"{actor}: {', '.join(map(DAY_NAMES.__getitem__, days))}"
        for actor, days in shoot.unavailable.items()
        if days
    ]
    order = [f"{first} before {second}" for first, second in shoot.precedence]
    return (
        f"A film shoot lasts {calendar}. Give each scene one day.\n\n"
        f"{_section('Scenes', scenes)}{_section('Days off', days_off)}{_section('Order', order)}"
        f"{_section('Rules', list(_rules(shoot, bool(days_off))))}{_request(shoot)}"
    )


def example_ids(shoot: Shoot) -> tuple[str, str]:
    """Two ids that no scene has, so that a copied example can never win."""
    taken = normalize("NFKC", " ".join([scene.id for scene in shoot.scenes])).casefold()
    prefix = "A"
    while prefix.lower() + "1" in taken or prefix.lower() + "2" in taken:
        prefix += "A"
    return f"{prefix}1", f"{prefix}2"


def _section(title: str, lines: list[str]) -> str:
    return "\n- ".join([f"{title}:", *lines]) + "\n\n" if lines else ""


def _rules(shoot: Shoot, has_days_off: bool) -> Iterator[str]:
    if len({scene.set for scene in shoot.scenes}) < len(shoot.scenes):
        yield "Two scenes on the same set cannot be on the same day."
    if _shares_an_actor(shoot):
        yield "Two scenes that share an actor cannot be on the same day."
    if has_days_off:
        yield "No scene is shot on a day off of any of its actors."
    if shoot.precedence:
        yield '"X before Y" means that X is on an earlier day than Y, by one day or more.'
    if len(shoot.scenes) > 1:
        yield "Within the rules, a day may hold any number of scenes, or none."


def _shares_an_actor(shoot: Shoot) -> bool:
    seen: set[str] = set()
    for scene in shoot.scenes:
        if not seen.isdisjoint(scene.cast):
            return True
        seen.update(scene.cast)
    return False


def _request(shoot: Shoot) -> str:
    one, two = example_ids(shoot)
    plan = f'{{"{one}": "D2", "{two}": "D1"}}'
    if not shoot.conflict_cap:
        return (
            "A valid plan exists, and any is right. "
            f"End with a JSON object of each scene's day, in the form {plan}"
        )
    cap = "1 scene" if shoot.conflict_cap == 1 else f"{shoot.conflict_cap} scenes"
    along = ", along with every order that names a dropped scene" if shoot.precedence else ""
    return (
        "This shoot may or may not have a valid plan. End with one JSON object.\n"
        f"- If it has one, any is right. Give each scene's day, in the form {plan}\n"
        f"- If it has none, prove it: name at most {cap} that cannot all be shot even if all the "
        f"other scenes are dropped{along}. Any such scenes are right. "
        f'Use the form {{"{CLAIM_KEY}": ["{one}", "{two}"]}}'
    )
