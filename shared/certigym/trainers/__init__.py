"""Thin adapters for verifiers, TRL and verl. One of each serves every environment and any mix."""

from certigym.trainers.hooks import compute_score, trl_reward

__all__ = ["compute_score", "trl_reward"]
