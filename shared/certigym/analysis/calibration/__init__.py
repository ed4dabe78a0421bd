"""Calibration: how lazy policies, or a model, fare along the difficulty dial."""
