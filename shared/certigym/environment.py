"""A package's exports, derived from its puzzle."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import TYPE_CHECKING, Any, cast

from certigym.errors import BadInput
from certigym.puzzle import episode
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks import dispatch, registry
from certigym.tasks.config import OptionGroups
from certigym.tasks.generation import Entry
from certigym.tasks.rows import STANDARD_INPUT
from certigym.tasks.sources import entry_jobs
from certigym.tasks.supply import Supply
from certigym.trainers.verifiers import require_verifiers

if TYPE_CHECKING:
    from pathlib import Path

    import datasets
    import verifiers.v1 as vf

    from certigym.tasks.adaptive_rows import Adaptive

MAX_DATASET_ROWS = 10_000_000
VERIFIERS_CLASSES = ("Env", "Harness", "Taskset")
"""What verifiers' loader looks for in a package's `__all__`."""


class Environment(Supply):
    """What a package's entry point names."""

    @classmethod
    def of(cls, puzzle: AnyPuzzle) -> Environment:
        return cls(
            name=puzzle.name,
            summary=puzzle.summary,
            groups=OptionGroups.of(puzzle),
            entries=lambda config: [Entry(puzzle.name, puzzle, config)],
            stream=lambda config, start: entry_jobs(Entry(puzzle.name, puzzle, config), start),
            puzzle=puzzle,
        )

    def load_environment(self, num_examples: int | None = None, **options: Any) -> vf.Env[Any]:
        """A verifiers environment whose `.taskset` iterates the tasks."""
        require_verifiers("load_environment")
        from certigym.trainers.verifiers.classes import load_environment

        given = _with_count(options, num_examples)
        env = load_environment(self, given)
        config = env.taskset.options  # type: ignore[attr-defined]
        if config.tasks.source not in (None, STANDARD_INPUT):
            next(self.stream(config, config.tasks.seed_offset))  # refuse a bad file now
        return env

    def load_dataset(self, num_examples: int | None = None, **options: Any) -> datasets.Dataset:
        """The tasks, with columns `id`, `env`, `difficulty`, `prompt` and `instance`.

        Reward and turn options add a column `scoring`, which takes them to the trainer's hook.
        """
        config = self.configure(_with_count(options, num_examples))
        if config.tasks.adaptive:
            raise BadInput("adaptive: a dataset is made all at once; use load_adaptive")
        if config.tasks.is_endless():
            raise BadInput("num_examples: a dataset cannot be endless; give a count")
        if (config.tasks.count() or 0) > MAX_DATASET_ROWS:
            raise BadInput(
                f"num_examples: a dataset is held in memory and may have {MAX_DATASET_ROWS:,} "
                "rows; `certigym build` writes any number to a file"
            )
        from certigym.tasks.dataset import to_dataset

        return to_dataset(self.tasks(config))

    def load_adaptive(self, folder: str | Path, **options: Any) -> Adaptive:
        """Endless rows whose difficulty follows the outcomes that are recorded in `folder`."""
        from certigym.tasks.adaptive_rows import Adaptive

        if "adaptive" in options or not folder:
            raise BadInput("adaptive: give load_adaptive one folder, as its first argument")
        return Adaptive(self.name, self.configure({"adaptive": folder, **options}))

    def exports(
        self, *own_names: str
    ) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
        """A package's `__getattr__`, `__dir__` and `__all__`; the last also gets `own_names`.

        verifiers is imported only when one of its classes is asked for.
        """
        functions = self._functions()

        def find(name: str) -> Any:
            if name in functions:
                return functions[name]
            if name not in (*VERIFIERS_CLASSES, "TasksetConfig"):
                raise AttributeError(f"module {self.module!r} has no attribute {name!r}")
            require_verifiers(f"{self.module}.{name}")
            from certigym.trainers.verifiers.classes import classes_for

            return classes_for(self)[name]

        names = sorted([*functions, *own_names])
        return find, lambda: names, [*VERIFIERS_CLASSES, *names]

    def _functions(self) -> dict[str, Callable[..., Any]]:
        puzzle = self.puzzle
        grader: Any = puzzle or dispatch
        play = partial(episode.play, puzzle) if puzzle else partial(dispatch.play)
        return {
            "load_environment": self.load_environment,
            "load_dataset": self.load_dataset,
            "load_adaptive": self.load_adaptive,
            "grade": grader.grade,
            "solve": grader.solve,
            "explain": grader.explain,
            "play": update_wrapper(play, dispatch.play, ("__name__", "__doc__")),
        }


def _with_count(options: dict[str, Any], num_examples: int | None) -> dict[str, Any]:
    return options if num_examples is None else {"num_examples": num_examples, **options}


def installed(name: str) -> Environment:
    return cast(Environment, registry.environment(name))
