"""Coverage-guided fuzzing of the answer extractors and every checker."""

import sys
from typing import Any

import atheris

with atheris.instrument_imports(include=["certigym"]):
    import certigym
    from certigym.tasks import registry
    from certigym.testing.samples import make_tasks

    NAMES = [name.replace("-", "_") for name in registry.names()]

with atheris.instrument_imports(include=["certigym", *NAMES]):
    PUZZLES = registry.puzzles()

TURNS = 4
STREAMS: list[tuple[str, dict[str, Any]]] = [
    *((puzzle.name, {}) for puzzle in PUZZLES),
    ("shoot-scheduling", {"impossible": 1}),
    ("spatio-temporal", {"question_kinds": "lost_moves"}),
    ("sudoku", {"size": 6, "variants": "killer,thermo,arrow"}),
    ("sudoku", {"size": 4, "eval_type": "generate"}),
]
ROWS = [
    (task.instance, certigym.solve(task.instance).reply, 1)
    for env, options in STREAMS
    for task in make_tasks(env, 8, **options)
] + [
    (task.instance, move, TURNS)
    for puzzle in PUZZLES
    if puzzle.moves
    for task in make_tasks(puzzle.name, 2)
    for move in puzzle.moves.split(
        puzzle.parse(task.instance), puzzle.solve(task.instance).reply, TURNS
    )
]
"""An instance, a right reply or move, and the turns to play it with."""
# The regular expressions run in C, where coverage cannot guide the fuzzer to these.
TOKENS = [
    *("<think>", "</think>", "<answer>", "</answer>", "\\boxed{", "\\text{", "\\begin{array}{c}"),
    *('{"S1":', '{"schedule":', '"left"', '"D1"', "NaN", "true", "1e", "\\u", "\\\\", "\ud800"),
    *("\u00b2", "\u0663", "\u0130", "9" * 4400, "Agent ", "No one", "t=", "never", "x=", "\u201c"),
]


def grade_one(data: bytes) -> None:
    """The first bytes pick a task and a place in its right reply; the rest is put in there."""
    pick, place, removed = data[:3].ljust(3, b"\0")
    instance, right, turns = ROWS[pick % len(ROWS)]
    text = "".join(chr(b) if b < 128 else TOKENS[b % len(TOKENS)] for b in data[3:])
    start = len(right) * place // 255
    episode = certigym.play(instance, max_turns=turns)
    (episode.step(right[:start] + text + right[start + removed :]).feedback or "").encode()
    grade = episode.finish()
    if not 0 <= grade.reward <= 1:
        raise RuntimeError(f"a reward of {grade.reward}")
    for violation in grade.violations:
        violation.message.encode()  # repair turns send these on


if __name__ == "__main__":
    atheris.Setup(sys.argv, grade_one)
    atheris.Fuzz()
