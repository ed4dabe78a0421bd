"""The contract for repair turns and moves."""

import pytest

from certigym.errors import BadInput
from certigym.puzzle.episode import RETRY_FACTOR, MoveEpisode, play
from certigym.puzzle.seeding import Rng
from certigym.testing.samples import Subject, make_tasks

TURNS = 6


class EpisodeContract(Subject):
    def test_a_repair_is_discounted_or_refused(self) -> None:
        task, instance, reply = self.samples[0]
        if not self.puzzle.repairable:
            with pytest.raises(BadInput, match="max_attempts"):
                play(self.puzzle, instance, max_attempts=2)
            return
        episode = play(self.puzzle, instance, max_attempts=2)
        assert episode.prompt == task.prompt
        assert episode.step("").feedback
        assert episode.step(reply).reward == RETRY_FACTOR

    def test_moves_are_explained_or_refused(self) -> None:
        if self.puzzle.moves is None:
            with pytest.raises(BadInput, match="max_turns"):
                make_tasks(self.env, 1, max_turns=TURNS)
            return
        for task in make_tasks(self.env, 16, max_turns=TURNS, min_difficulty=-1):
            episode = play(self.puzzle, task.instance, max_turns=TURNS)
            assert episode.prompt == task.prompt
            episode.step(task.prompt[-1]["content"])
            assert episode.finish().reward == 0, f"{task.id}: the prompt's example move is paid"

    def test_a_solution_in_moves_stays_on_track_and_earns_one(self) -> None:
        moves = self.puzzle.moves
        if moves is None:
            pytest.skip("no moves")
        for _, instance, reply in self.samples[:-2]:
            episode = play(self.puzzle, instance, max_turns=TURNS + 1)
            assert not episode.step("I am not sure.").done
            for move in moves.split(instance, reply, TURNS):
                assert episode.on_track()
                step = episode.step(move)
            assert (step.done, step.reward, step.feedback) == (True, 1.0, None)
            assert episode.on_track()

    def test_an_unfinished_answer_earns_nothing(self) -> None:
        moves = self.puzzle.moves
        if moves is None:
            pytest.skip("no moves")
        _, instance, reply = self.samples[0]
        episode = play(self.puzzle, instance, max_turns=TURNS, reward="additive")
        for move in moves.split(instance, reply, TURNS)[:-1]:
            episode.step(move)
        assert (episode.finish().reward, episode.finish().solved) == (0, False)

    def test_the_lazy_player_makes_moves_that_can_be_read(self) -> None:
        moves = self.puzzle.moves
        if moves is None:
            pytest.skip("no moves")
        for task, instance, _ in self.samples:
            episode, rng = play(self.puzzle, instance, max_turns=TURNS), Rng(task.id)
            assert isinstance(episode, MoveEpisode)
            while not episode.done:
                move = moves.probe(instance, episode.placed, episode.progress, rng)
                assert move, f"{task.id}: the lazy player has no move"
                merged = moves.merge(instance, episode.placed, move)
                assert self.puzzle.reader(instance, move) == merged, "it is no whole answer"
                episode.step(move)
                assert episode.placed == merged
