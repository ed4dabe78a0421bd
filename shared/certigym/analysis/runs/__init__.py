"""Runs: playing tasks through verifiers, and the folders of traces that this leaves."""
