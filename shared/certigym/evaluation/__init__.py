"""Rollouts through verifiers, and what they say about a player."""
