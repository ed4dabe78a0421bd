"""The contract for rewards, lazy policies, pictures and worked solutions."""

import math

import pytest

from certigym.puzzle.seeding import Rng
from certigym.puzzle.spec import MAX_WORKED_CHARS
from certigym.testing.samples import Subject

REWARDS = ("shaped", "additive", "binary")


class GradingContract(Subject):
    @pytest.mark.parametrize("reward", REWARDS)
    def test_the_solvers_reply_earns_one(self, reward: str) -> None:
        for sample in self.samples:
            grade = self.puzzle.grade(sample.task.instance, sample.reply, reward=reward)
            assert (grade.reward, grade.status, grade.violations) == (1.0, "solved", ())
            assert self.puzzle.grade(sample.instance, sample.reply, reward=reward) == grade

    def test_reasoning_and_cut_off_replies_are_never_paid(self) -> None:
        _, instance, reply = self.samples[0]
        assert self.puzzle.grade(instance, f"<think>draft</think>{reply}").solved
        for unpaid in (
            self.puzzle.grade(instance, ""),
            self.puzzle.grade(instance, f"<think>{reply}"),
            self.puzzle.grade(instance, f"<think>{reply}</think>"),
            self.puzzle.grade(instance, reply, cut_off=True),
            self.puzzle.grade(instance, " " * 4_000_000 + reply),
        ):
            assert (unpaid.reward, unpaid.status) == (0.0, "unreadable")

    def test_the_prompt_echoed_back_earns_nothing(self) -> None:
        for sample in self.samples:
            assert self.puzzle.grade(sample.instance, sample.prompt).reward == 0, sample.task.id

    @pytest.mark.parametrize("reward", REWARDS)
    def test_lazy_policies_get_coherent_grades(self, reward: str) -> None:
        puzzle = self.puzzle
        if not puzzle.policies:
            pytest.skip("no policies")
        assert puzzle.greedy is None or puzzle.greedy in puzzle.policies
        options = puzzle.rubric.options.parse({"reward": reward})
        solved = set()
        for task, instance, _ in self.samples:
            weights = puzzle.rubric.weights(instance, options)
            assert math.fsum(weights.values()) == 1
            assert weights.keys() <= set(puzzle.rubric.parts)
            for name, policy in puzzle.policies.items():
                reply = policy(instance, Rng(task.id))
                if reply is None:
                    assert name not in ("random", puzzle.greedy)
                    continue
                grade = puzzle.grade(instance, reply, reward=reward)
                solved.add(grade.solved)
                assert (
                    grade.reward == grade.solved if reward == "binary" else 0 <= grade.reward <= 1
                )
                assert grade.parts.keys() == weights.keys()
                assert bool(grade.violations) == (grade.status in ("wrong", "unreadable"))
                if puzzle.violation_kinds:
                    kinds = {violation.kind for violation in grade.violations}
                    assert kinds <= {"unreadable", *puzzle.violation_kinds}
        assert False in solved

    def test_a_picture_shows_the_answer(self) -> None:
        """With no verdict and no violations on it, only the answer can change the picture."""
        draw = self.puzzle.picture
        if draw is None:
            pytest.skip("no picture")
        from certigym.analysis.pictures import encode, new_figure

        for _, instance, reply in (self.samples[0], self.samples[-1]):
            images = []
            for answer in (None, None, self.puzzle.reader(instance, reply)):
                with new_figure() as figure:
                    draw(figure, instance, answer, ())
                    images.append(encode(figure, "png"))
            assert images[0] == images[1] != images[2]

    def test_a_worked_solution_is_fixed_and_earns_one(self) -> None:
        if self.puzzle.explainer is None:
            pytest.skip("no explainer")
        for task, instance, _ in self.samples:
            if task.difficulty is not None and task.difficulty <= 1:
                worked = self.puzzle.work(instance)
                assert worked.text == self.puzzle.explain(task.instance)
                assert worked.reasoning
                assert len(worked.text) <= MAX_WORKED_CHARS
                assert self.puzzle.grade(instance, worked.text).reward == 1
                assert self.puzzle.grade(instance, worked.answer).reward == 1
