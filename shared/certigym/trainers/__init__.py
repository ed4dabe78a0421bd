"""Thin adapters for verifiers, TRL and verl. One of each serves every environment and any mix."""

from certigym.trainers.trl.environment import TrlEnvironment
from certigym.trainers.trl.reward import trl_reward
from certigym.trainers.trl.stream import trl_stream
from certigym.trainers.verl.score import compute_score

__all__ = ["TrlEnvironment", "compute_score", "trl_reward", "trl_stream"]
