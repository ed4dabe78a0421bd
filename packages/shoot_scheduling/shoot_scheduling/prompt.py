"""What the model reads, and the form of its answer."""

import json

from shoot_scheduling.model import MAX_DAYS, Plan, Shoot

DAY_NAMES = [f"D{day}" for day in range(MAX_DAYS + 1)]


def render(shoot: Shoot) -> str:
    scenes = [
        f"- {scene.id} on the {scene.set} set, with {', '.join(scene.cast) or 'no actors'}"
        for scene in shoot.scenes
    ]
    days_off = [
        f"- {actor}: {', '.join([DAY_NAMES[day] for day in days])}"
        for actor, days in shoot.unavailable.items()
        if days
    ]
    order = [f"- {first} before {second}" for first, second in shoot.precedence]
    calendar = "1 day, D1" if shoot.days == 1 else f"{shoot.days} days, D1 to D{shoot.days}"
    example = json.dumps(shoot.scenes[0].id, ensure_ascii=False)
    return f"""\
You are the line producer of a film shoot that lasts {calendar}. Give each scene a day.

Scenes:
{_lines(scenes)}

Days off:
{_lines(days_off)}

Order:
{_lines(order)}

Rules:
1. Every scene is shot exactly once, on one of the days.
2. Two scenes on the same set cannot be on the same day.
3. Two scenes that share an actor cannot be on the same day.
4. No scene is shot on a day off of any of its actors.
5. "X before Y" means that X is on a strictly earlier day than Y, not necessarily the day before.
Otherwise a day may hold any number of scenes, or none. Any plan that keeps every rule is right.

End your reply with one JSON object that maps every scene to its day, written like "D1":
{{{example}: "<day>", ...}}"""


def reply_for(plan: Plan) -> str:
    return json.dumps({scene: f"D{day}" for scene, day in plan.items()}, ensure_ascii=False)


def _lines(lines: list[str]) -> str:
    return "\n".join(lines) or "- none"
