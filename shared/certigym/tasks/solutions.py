"""A task's reference reply: the bare answer, or the answer after worked reasoning."""

from certigym.errors import located
from certigym.puzzle.episode import play
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks.task import Task


def reference_reply(puzzle: AnyPuzzle, task: Task, *, worked: bool) -> str:
    """With the option `reasoning_markers`, worked reasoning goes between them."""
    with located(f"task {task.id}"):
        if not worked:
            return puzzle.solve(task.instance).reply
        solution = puzzle.work(task.instance)
    markers = play(puzzle, task.instance, **task.scoring).reward_options.own_markers
    if markers is None:
        return solution.text
    return f"{markers.opening}\n{solution.reasoning}\n{markers.closing}\n\n{solution.answer}"
