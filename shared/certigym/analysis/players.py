"""Scripted players, and the episodes that they play without any endpoint."""

from collections.abc import Callable, Iterator
from typing import Any

from certigym.errors import Unreadable
from certigym.puzzle.episode import Episode, MoveEpisode
from certigym.puzzle.seeding import Rng
from certigym.puzzle.spec import AnyPuzzle

Player = Callable[[Episode, Rng], Iterator[str]]
"""Yields a reply for each turn; none if it does not apply to the task."""

PROBE = "random_moves"


def answering(policy: Callable[[Any, Rng], str | None]) -> Player:
    """A player who gives a policy's answer: anew at each attempt, or split into moves."""

    def replies(episode: Episode, rng: Rng) -> Iterator[str]:
        while (reply := policy(episode.instance, rng)) is not None:
            if isinstance(episode, MoveEpisode):
                yield from _in_moves(episode, reply)
                return
            yield reply

    return replies


def probing(episode: Episode, rng: Rng) -> Iterator[str]:
    """In moves or repair turns, the player who tries values at random and reads the feedback."""
    moves, instance = episode.puzzle.moves, episode.instance
    if moves is None or episode.max_replies == 1:
        return
    placed = moves.start(instance)
    while reply := moves.probe(instance, placed, moves.progress(instance, placed), rng):
        yield reply
        placed = moves.merge(instance, placed, reply)


def lazy_players(puzzle: AnyPuzzle) -> dict[str, Player]:
    """A puzzle's lazy policies, and the players that every puzzle has."""
    policies = {
        "empty": lambda instance, rng: "",
        "echo": lambda instance, rng: puzzle.prompt(instance),
        **puzzle.policies,
    }
    return {name: answering(policy) for name, policy in policies.items()} | {PROBE: probing}


def blind_players(puzzle: AnyPuzzle) -> dict[str, Player]:
    players = lazy_players(puzzle)
    return {name: players[name] for name in (*puzzle.blind_policies, PROBE) if name in players}


def play_out(episode: Episode, player: Player, rng: Rng) -> list[str]:
    """Play `episode` to its end; the replies that it took."""
    replies = []
    for reply in player(episode, rng):
        replies.append(reply)
        if episode.step(reply).done:
            break
    episode.finish()
    return replies


def _in_moves(episode: MoveEpisode, reply: str) -> list[str]:
    try:
        return list(episode.moves.split(episode.instance, reply, episode.max_replies)) or [reply]
    except Unreadable:
        return [reply]
