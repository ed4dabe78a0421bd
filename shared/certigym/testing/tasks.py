"""The contract for generation, instances, options and the package's exports."""

import dataclasses
import importlib
import json
import pickle
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import pytest
from pydantic import BaseModel

from certigym.errors import BadInput
from certigym.puzzle.instance import FrozenDict
from certigym.puzzle.seeding import split_of
from certigym.puzzle.validation import validate
from certigym.testing.samples import Subject, make_tasks

HEAVY = ("verifiers", "datasets", "ortools", "numba", "matplotlib", "pysat", "numpy")


class TaskContract(Subject):
    def test_generated_instances_are_valid_and_match_their_prompts(self) -> None:
        for sample in self.samples:
            assert sample.instance.has_truth()
            assert sample.instance.to_json() == sample.task.instance
            assert self.puzzle.prompt(sample.instance) == sample.prompt
            assert json.loads(sample.task.instance)["env"] == sample.task.env == self.env

    def test_instances_cannot_be_edited(self) -> None:
        for sample in self.samples:
            assert not list(_mutable_parts(sample.instance, "instance"))
            assert pickle.loads(pickle.dumps(sample.instance)) == sample.instance

    def test_solve_confirms_the_stored_truth(self) -> None:
        for sample in self.standard_samples:
            assert self.puzzle.solve(sample.task.instance).instance == sample.task.instance

    def test_the_cross_check_agrees(self) -> None:
        if self.puzzle.cross_check is None:
            pytest.skip("no cross_check")
        for sample in self.samples[::5]:
            assert validate(self.puzzle, sample.task.instance).outcome == "agreed", sample.task.id

    def test_a_task_depends_on_its_index_and_not_on_the_count(self) -> None:
        tasks = [sample.task for sample in self.standard_samples]
        assert make_tasks(self.env, 3, seed_offset=5) == tasks[5:8]
        assert len({task.id for task in tasks}) == len(tasks)

    def test_a_task_is_made_again_from_its_index_and_difficulty(self) -> None:
        task = self.samples[3].task
        level = {"min_difficulty": task.difficulty, "max_difficulty": task.difficulty}
        assert make_tasks(self.env, 1, seed_offset=3, **level) == [task]

    def test_two_seeds_give_unrelated_streams(self) -> None:
        one, two = ({t.instance for t in make_tasks(self.env, 20, seed=s)} for s in (1, 2))
        assert len(one & two) <= 2

    @pytest.mark.parametrize("split", ["train", "eval"])
    def test_a_task_belongs_to_its_split(self, split: str) -> None:
        key = self.puzzle.split_key or self.puzzle.prompt
        for task in make_tasks(self.env, 16, split=split, min_difficulty=-1):
            assert split_of(key(self.puzzle.parse(task.instance))) == split, task.id

    def test_difficulty_stays_in_the_range_asked_for(self) -> None:
        for task in make_tasks(self.env, 10, min_difficulty=0.2, max_difficulty=0.4):
            assert task.difficulty is not None
            assert 0.2 <= task.difficulty <= 0.4

    def test_traits_and_skeletons_describe_the_task(self) -> None:
        for sample in self.samples:
            for value in self.puzzle.traits(sample.instance).values():
                assert isinstance(value, int | float | str)
        if skeleton := self.puzzle.skeleton:
            assert len({skeleton(one.instance) for one in self.samples}) > len(self.samples) // 2

    @pytest.mark.parametrize(
        ("options", "named"),
        [
            ({"no_such_option": 3}, "no_such_option"),
            ({"split": "test"}, "split"),
            ({"max_difficulty": 3.5}, "max_difficulty"),
            ({"min_difficulty": float("nan")}, "min_difficulty"),
            ({"min_difficulty": 0.9, "max_difficulty": 0.1}, "min_difficulty"),
            ({"num_examples": -1}, "num_examples"),
            ({"num_examples": True}, "num_examples"),
            ({"seed_offset": -1}, "seed_offset"),
            ({"reward": "dense"}, "reward"),
            ({"max_attempts": 2, "max_turns": 2}, "max_turns"),
        ],
    )
    def test_bad_options_are_refused_by_name(self, options: dict[str, Any], named: str) -> None:
        with pytest.raises(BadInput, match=named):
            self.environment.load_dataset(**options)

    def test_malformed_instances_raise(self) -> None:
        good = json.loads(self.samples[0].task.instance)
        for bad, named in [
            ("{", "JSON"),
            (json.dumps(good | {"surprise": 1}), "surprise"),
            (json.dumps(good | {"env": "other"}), "env"),
            (json.dumps(good | {"format_version": 99}), "format_version"),
        ]:
            with pytest.raises(BadInput, match=named):
                self.puzzle.grade(bad, "")

    def test_the_package_exports_the_public_functions(self) -> None:
        package, first = importlib.import_module(self.environment.module), self.samples[0]
        assert package.load_dataset(3).to_list() == [one.task.row() for one in self.samples[:3]]
        assert package.solve(first.task.instance).instance == first.task.instance
        assert package.grade(first.task.instance, first.reply).solved
        assert package.play(first.task.instance).step(first.reply).reward == 1
        assert callable(package.explain)

    def test_importing_and_grading_load_no_heavy_library(self) -> None:
        first = self.samples[0]
        script = (
            f"import sys; sys.path[:] = {sys.path!r}\n"
            f"import {self.environment.module} as package\n"
            f"assert package.grade({first.task.instance!r}, {first.reply!r}).solved\n"
            f"print([name for name in {HEAVY} if name in sys.modules])"
        )
        assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def _mutable_parts(value: Any, path: str) -> Iterator[str]:
    parts: dict[Any, Any]
    if isinstance(value, BaseModel) and value.model_config.get("frozen"):
        parts = dict(value)
    elif dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen:  # type: ignore[union-attr]
        parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, FrozenDict):
        parts = value
    elif isinstance(value, tuple | frozenset):
        parts = dict(enumerate(value))
    else:
        if not isinstance(value, str | bytes | int | float | None):
            yield f"{path} is a {type(value).__name__}"
        return
    for name, part in parts.items():
        yield from _mutable_parts(part, f"{path}.{name}")
